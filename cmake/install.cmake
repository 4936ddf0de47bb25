# The installed tree. Every path in it is relative, so it can be moved.

set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set_target_properties(lucidgc_shared PROPERTIES EXPORT_NAME lucidgc)
set_target_properties(lucidgc_static PROPERTIES EXPORT_NAME static)
install(TARGETS lucidgc_shared lucidgc_static EXPORT lucidgc LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
if(TARGET lucidgc_jvm)
    install(TARGETS lucidgc_jvm LIBRARY DESTINATION lib)
endif()
install(DIRECTORY include/lucidgc DESTINATION include FILES_MATCHING PATTERN *.h)

configure_file(${CMAKE_CURRENT_LIST_DIR}/lucidgc.pc.in lucidgc.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lucidgc.pc DESTINATION lib/pkgconfig)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(lucidgcConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/lucidgcConfigVersion.cmake DESTINATION lib/cmake/lucidgc)
install(EXPORT lucidgc NAMESPACE lucidgc:: FILE lucidgcConfig.cmake DESTINATION lib/cmake/lucidgc)

install(FILES LICENSE DESTINATION share/doc/lucidgc RENAME copyright)
install(DIRECTORY docs/ DESTINATION share/doc/lucidgc FILES_MATCHING PATTERN *.md PATTERN *.png)

# The drop-in stays in lib/lucidgc, where neither the loader nor pkg-config looks unasked, so the system's
# libgc is untouched. The command finds it by that relative path.
if(LUCIDGC_DROP_IN)
    install(TARGETS lucidgc RUNTIME DESTINATION bin)
    install(TARGETS gc gc_static LIBRARY DESTINATION lib/lucidgc ARCHIVE DESTINATION lib/lucidgc)
    install(FILES ${PROJECT_BINARY_DIR}/lib/lucidgc/bdw-gc.pc DESTINATION lib/lucidgc)
    install(FILES ${PROJECT_BINARY_DIR}/share/man/man1/lucidgc.1 DESTINATION share/man/man1)
endif()
