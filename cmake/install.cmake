# The installed headers, library, CMake package and pkg-config file. All of it can be moved.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sinter)

install(TARGETS sinter EXPORT sinter-targets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/sinter TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(EXPORT sinter-targets NAMESPACE sinter:: DESTINATION ${package_dir})
foreach(name IN LISTS sinter_optional_libraries)
    install(TARGETS sinter_${name} EXPORT sinter-${name}-targets)
    install(EXPORT sinter-${name}-targets NAMESPACE sinter:: DESTINATION ${package_dir})
endforeach()

write_basic_package_version_file(${PROJECT_BINARY_DIR}/sinter-config-version.cmake
    COMPATIBILITY SameMajorVersion)
install(FILES
    ${CMAKE_CURRENT_LIST_DIR}/sinter-config.cmake
    ${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake
    ${CMAKE_CURRENT_LIST_DIR}/optional-dependencies.cmake
    ${PROJECT_BINARY_DIR}/sinter-config-version.cmake
    DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
    ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE pc_dl_libs)
configure_file(${CMAKE_CURRENT_LIST_DIR}/sinter.pc.in ${PROJECT_BINARY_DIR}/sinter.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/sinter.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
