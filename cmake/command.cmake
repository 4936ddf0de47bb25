# The lucidgc command (target "lucidgc") and its manual page.

file(GLOB option_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/options/*.c ${PROJECT_SOURCE_DIR}/src/options/agent/*.c)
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
find_path(YAJL_INCLUDE_DIRECTORY yajl/yajl_parse.h REQUIRED)
find_library(YAJL_LIBRARY NAMES libyajl_s.a yajl REQUIRED)
find_file(YAJL_NOTICE copyright PATHS /usr/share/doc/libyajl-dev NO_DEFAULT_PATH)
if(LUCIDGC_INSTALL AND YAJL_NOTICE)
    install(FILES ${YAJL_NOTICE} DESTINATION share/doc/lucidgc RENAME copyright.yajl)
endif()

find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js /usr/share/javascript/chart.js/dist REQUIRED)
find_file(CHART_JS_NOTICE copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH)
if(LUCIDGC_INSTALL AND CHART_JS_NOTICE)
    install(FILES ${CHART_JS_NOTICE} DESTINATION share/doc/lucidgc RENAME copyright.chart.js)
endif()

set(page_folder ${PROJECT_SOURCE_DIR}/src/cli/report/page)
set(page_source ${PROJECT_BINARY_DIR}/report_template.c)
file(GLOB page_files CONFIGURE_DEPENDS ${page_folder}/*)
add_custom_command(OUTPUT ${page_source} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${page_folder} -DCHART_JS=${CHART_JS} -DCHART_JS_NOTICE=${CHART_JS_NOTICE}
            -DOUTPUT=${page_source} -P ${CMAKE_CURRENT_LIST_DIR}/page.cmake
    DEPENDS ${page_files} ${CHART_JS} ${CMAKE_CURRENT_LIST_DIR}/page.cmake)

file(GLOB command_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/cli/*.c ${PROJECT_SOURCE_DIR}/src/cli/*/*.c
     ${PROJECT_SOURCE_DIR}/src/formats/reading/*.c)
add_executable(lucidgc ${command_sources} ${page_source})
target_include_directories(lucidgc PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_include_directories(lucidgc SYSTEM PRIVATE ${JSON_C_INCLUDE_DIRECTORY} ${LIBEVENT_INCLUDE_DIRECTORY}
                           ${YAJL_INCLUDE_DIRECTORY})
target_compile_definitions(lucidgc PRIVATE LUCIDGC_VERSION="${PROJECT_VERSION}")
target_link_libraries(lucidgc PRIVATE options ${JSON_C_LIBRARY} ${LIBEVENT_LIBRARY} ${YAJL_LIBRARY})
set_target_properties(lucidgc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

configure_file(${PROJECT_SOURCE_DIR}/docs/lucidgc.1.in ${PROJECT_BINARY_DIR}/share/man/man1/lucidgc.1 @ONLY)
