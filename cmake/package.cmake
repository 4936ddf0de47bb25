# The Debian package.

# Installing and packaging need the target "product" alone, not the tests.
set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON)

set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The lucidgc authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "garbage collector for language runtimes and users of Boehm's libgc")
set(CPACK_PACKAGE_DESCRIPTION "liblucidgc is a precise, generational collector with a C interface.
\"lucidgc run -- PROGRAM\" runs an unmodified program that uses libgc on lucidgc.
Other programs keep using the system's libgc.
\"lucidgc jvm -- java ...\" records what fills the heap of a HotSpot JVM.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libgc-dev)
include(CPack)
