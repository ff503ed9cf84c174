# The programs that process_test.cpp runs.

foreach(name count_builds exit_after_launch exit_during_transfers global_vector)
    add_executable(${name} programs/${name}.cpp)
    target_link_libraries(${name} PRIVATE sinter::sinter)
    add_dependencies(process_test ${name})
endforeach()

add_library(plugin MODULE programs/plugin.cpp)
target_link_libraries(plugin PRIVATE sinter::sinter)
# A library that exports an inline variable is never really unloaded, which would test nothing.
file(CONFIGURE OUTPUT plugin.map CONTENT "{ global: plugin_triple; local: *; };")
target_link_options(plugin PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/plugin.map)

add_executable(load_plugin programs/load_plugin.cpp)
target_link_libraries(load_plugin PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(process_test plugin load_plugin)
