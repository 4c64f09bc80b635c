minke_component(objects USES yaml artifact diag base TEST_USES apis)
# It and the folders above it call the registry, which is the driver's.
target_link_libraries(minke_objects INTERFACE $<LINK_ONLY:minke_driver>)
