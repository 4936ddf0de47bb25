# Heap dumps and references between types, through both doors and under each of their policies.

function(add_dump_subject door library)
    add_executable(dump_${door} subject.c ${door}_door.c)
    target_link_libraries(dump_${door} PRIVATE ${library} Threads::Threads)
endfunction()

add_dump_subject(boehm gc)
add_dump_subject(precise lucidgc::lucidgc)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(class Graph Roots Files Shortage References Programs Crystal Readers)
    string(TOLOWER dump.${class} name)
    add_collector_test(${name} lucidgc COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_dump.py -v ${class})
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT PROGRAMS=$<TARGET_FILE_DIR:dump_boehm>
                 LUCIDGC=$<TARGET_FILE:lucidgc>)
    set_property(TEST ${name} PROPERTY SKIP_RETURN_CODE 77)
endforeach()
