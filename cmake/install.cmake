include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_DATADIR}/cmake/antiphase)

install(DIRECTORY include/antiphase TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS antiphase EXPORT antiphase-targets)
install(EXPORT antiphase-targets NAMESPACE antiphase:: DESTINATION ${package_directory})

write_basic_package_version_file(antiphase-config-version.cmake COMPATIBILITY SameMajorVersion
                                 ARCH_INDEPENDENT)
configure_package_config_file(cmake/antiphase-config.cmake.in antiphase-config.cmake
  INSTALL_DESTINATION ${package_directory} PATH_VARS antiphase_boost_math_directory
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
install(FILES ${PROJECT_BINARY_DIR}/antiphase-config.cmake ${PROJECT_BINARY_DIR}/antiphase-config-version.cmake
              cmake/precompiled.cmake cmake/precompiled.cpp
        DESTINATION ${package_directory})

# Paths in antiphase.pc are relative to that file, so that the prefix is relocatable. A downloaded
# fmt is linked directly, because its own fmt.pc is not relocatable.
set(pkgconfig_directory ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig)
file(RELATIVE_PATH relative_include_directory ${pkgconfig_directory} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH relative_library_directory ${pkgconfig_directory} ${CMAKE_INSTALL_FULL_LIBDIR})
get_property(downloads GLOBAL PROPERTY ANTIPHASE_DOWNLOADS)
if(fmt IN_LIST downloads)
  set(fmt_link_flags "-L\${pcfiledir}/${relative_library_directory} -lfmt")
else()
  set(fmt_requirement "fmt >= ${antiphase_fmt_MIN_VERSION}")
endif()
configure_file(cmake/antiphase.pc.in antiphase.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/antiphase.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME antiphase-${PROJECT_VERSION})
  set(CPACK_PACKAGE_VENDOR antiphase)
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "/\\.?build/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
