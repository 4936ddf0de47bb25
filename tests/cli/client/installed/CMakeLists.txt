# A project in one LANGUAGE that finds an installed lucidgc.
cmake_minimum_required(VERSION 3.20)
project(installed LANGUAGES ${LANGUAGE})

find_package(lucidgc 1 QUIET)
if(lucidgc_FOUND)
    message(FATAL_ERROR "Version ${lucidgc_VERSION} was taken for version 1")
endif()
find_package(lucidgc 0.2 REQUIRED)

set_source_files_properties(../client.c PROPERTIES LANGUAGE ${LANGUAGE})
add_executable(shared ../client.c)
target_link_libraries(shared PRIVATE lucidgc::lucidgc)
add_executable(static ../client.c)
target_link_libraries(static PRIVATE lucidgc::static)
