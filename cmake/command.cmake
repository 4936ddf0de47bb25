# The lucidgc command (target "lucidgc") and its manual page.

file(GLOB option_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/options/*.c)
add_library(options STATIC ${option_sources})
target_include_directories(options PUBLIC ${PROJECT_SOURCE_DIR}/src)

# The archive is preferred: "lucidgc run" then loads nothing but libc, and an installed tree needs nothing else.
find_path(JSON_C_INCLUDE_DIRECTORY json-c/json_object.h REQUIRED)
find_library(JSON_C_LIBRARY NAMES libjson-c.a json-c REQUIRED)
find_file(JSON_C_NOTICE copyright PATHS /usr/share/doc/libjson-c-dev NO_DEFAULT_PATH)
if(LUCIDGC_INSTALL AND JSON_C_NOTICE)
    install(FILES ${JSON_C_NOTICE} DESTINATION share/doc/lucidgc RENAME copyright.json-c)
endif()
find_path(LIBEVENT_INCLUDE_DIRECTORY event2/http.h REQUIRED)
find_library(LIBEVENT_LIBRARY NAMES libevent.a event REQUIRED)
find_file(LIBEVENT_NOTICE copyright PATHS /usr/share/doc/libevent-dev NO_DEFAULT_PATH)
if(LUCIDGC_INSTALL AND LIBEVENT_NOTICE)
    install(FILES ${LIBEVENT_NOTICE} DESTINATION share/doc/lucidgc RENAME copyright.libevent)
endif()

file(GLOB command_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/cli/*.c ${PROJECT_SOURCE_DIR}/src/cli/*/*.c
     ${PROJECT_SOURCE_DIR}/src/formats/reading/*.c)
add_executable(lucidgc ${command_sources})
target_include_directories(lucidgc PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_include_directories(lucidgc SYSTEM PRIVATE ${JSON_C_INCLUDE_DIRECTORY} ${LIBEVENT_INCLUDE_DIRECTORY})
target_compile_definitions(lucidgc PRIVATE LUCIDGC_VERSION="${PROJECT_VERSION}")
target_link_libraries(lucidgc PRIVATE options ${JSON_C_LIBRARY} ${LIBEVENT_LIBRARY})
set_target_properties(lucidgc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

configure_file(${PROJECT_SOURCE_DIR}/docs/lucidgc.1.in ${PROJECT_BINARY_DIR}/share/man/man1/lucidgc.1 @ONLY)
