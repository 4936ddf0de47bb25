# The lucidgc command (target "lucidgc") and its manual page.

file(GLOB option_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/options/*.c)
add_library(options STATIC ${option_sources})
target_include_directories(options PUBLIC ${PROJECT_SOURCE_DIR}/src)

file(GLOB command_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/cli/*.c)
add_executable(lucidgc ${command_sources})
target_compile_definitions(lucidgc PRIVATE LUCIDGC_VERSION="${PROJECT_VERSION}")
target_link_libraries(lucidgc PRIVATE options)
set_target_properties(lucidgc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

configure_file(${PROJECT_SOURCE_DIR}/docs/lucidgc.1.in ${PROJECT_BINARY_DIR}/share/man/man1/lucidgc.1 @ONLY)
