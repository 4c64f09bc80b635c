minke_component(compare USES driver lint routes prove objects model base)
