# LLVM is opened at run time (see llvm.h), so the build needs only its headers.
find_program(LLVM_CONFIG llvm-config-19 REQUIRED)
execute_process(COMMAND ${LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_headers
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

minke_component(codegen USES automaton model base LIBRARIES ${CMAKE_DL_LIBS})
target_include_directories(minke_codegen SYSTEM PRIVATE ${llvm_headers})
