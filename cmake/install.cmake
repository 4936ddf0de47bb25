# The installed tree and the Debian package. The libraries stay in lib/lucidgc, where neither the loader nor
# pkg-config looks unasked, so the system's libgc is untouched. The command finds them by that relative path.

# Installing and packaging need the target "product" alone, not the tests.
set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON)
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

install(TARGETS lucidgc RUNTIME DESTINATION bin)
install(TARGETS gc LIBRARY DESTINATION lib/lucidgc)
install(FILES ${library_folder}/libgc.a ${library_folder}/bdw-gc.pc DESTINATION lib/lucidgc)
install(FILES ${PROJECT_BINARY_DIR}/share/man/man1/lucidgc.1 DESTINATION share/man/man1)
install(FILES LICENSE DESTINATION share/doc/lucidgc RENAME copyright)
install(DIRECTORY docs/ DESTINATION share/doc/lucidgc FILES_MATCHING PATTERN *.md)

set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The lucidgc authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "garbage collector for programs that use Boehm's libgc")
set(CPACK_PACKAGE_DESCRIPTION "\"lucidgc run -- PROGRAM\" runs an unmodified program on lucidgc.
Other programs keep using the system's libgc.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libgc-dev)
include(CPack)
