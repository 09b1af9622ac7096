# find_package(Cordon), then target_link_libraries(firmware Cordon::Cordon).
# The flags themselves are in cordon.specs; the compiler picks the library for its core.
get_filename_component(_cordon "${CMAKE_CURRENT_LIST_DIR}/../../cordon" ABSOLUTE)
if(NOT TARGET Cordon::Cordon)
    add_library(Cordon::Cordon INTERFACE IMPORTED)
    set_target_properties(Cordon::Cordon PROPERTIES
        INTERFACE_COMPILE_OPTIONS "-B${_cordon}/;-specs=cordon.specs"
        INTERFACE_LINK_OPTIONS "-B${_cordon}/;-specs=cordon.specs")
endif()
unset(_cordon)
