# Harnesses for our parsers, made of the product's own objects. "make fuzz" builds them with libFuzzer; any other
# build gives them a main that replays their seeds.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
option(LUCIDGC_FUZZING "Link the harnesses with libFuzzer; CMAKE_C_FLAGS must instrument the code for it" OFF)
mark_as_advanced(LUCIDGC_FUZZING)

add_custom_target(fuzz_harnesses)
if(LUCIDGC_FUZZING)
    # What the harnesses themselves do is not worth steering by.
    add_compile_options(-fno-sanitize=fuzzer-no-link)
    add_library(fuzz_shared OBJECT harness.c null_offset.c)
    target_link_options(fuzz_shared INTERFACE -fsanitize=fuzzer LINKER:--wrap=__ubsan_handle_pointer_overflow)
else()
    add_compile_options(-O0)
    add_library(fuzz_shared OBJECT harness.c replay.c)
    # Only for the linters, which need its compile command.
    add_library(fuzz_null_offset OBJECT EXCLUDE_FROM_ALL null_offset.c)
endif()
include_directories(${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
include_directories(SYSTEM ${JSON_C_INCLUDE_DIRECTORY} ${YAJL_INCLUDE_DIRECTORY})

# The further arguments are sources and objects.
function(add_harness name)
    add_executable(fuzz_${name} ${name}.c ${ARGN})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_shared)
    add_dependencies(fuzz_harnesses fuzz_${name})
endfunction()

add_library(fuzz_in_process OBJECT in_process.c)
target_link_libraries(fuzz_in_process INTERFACE options ${JSON_C_LIBRARY} ${LIBEVENT_LIBRARY} ${YAJL_LIBRARY})
target_link_options(fuzz_in_process INTERFACE
                    LINKER:--wrap=exit,--wrap=calloc,--wrap=free,--wrap=open_memstream,--wrap=fclose
                    LINKER:-T,${CMAKE_CURRENT_SOURCE_DIR}/in_process.ld)

function(add_command_harness name)
    add_harness(${name} ${ARGN} "$<FILTER:$<TARGET_OBJECTS:lucidgc>,EXCLUDE,/main\\.c\\.o$>")
    add_dependencies(fuzz_${name} lucidgc)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_in_process)
endfunction()

add_harness(options ${PROJECT_SOURCE_DIR}/src/boehm/environment.c)
target_link_libraries(fuzz_options PRIVATE options)

add_command_harness(recording recording_mutator.c)
add_command_harness(dump)
add_command_harness(page)
target_link_options(fuzz_page PRIVATE
                    LINKER:--wrap=opendir,--wrap=getpwuid,--wrap=clock_gettime,--wrap=sleep_for,--wrap=page_open
                    LINKER:--wrap=sleep_while_equal)

if(LUCIDGC_FUZZING)
    add_harness(commands $<TARGET_OBJECTS:lucidgc_engine> $<TARGET_OBJECTS:lucidgc_precise_door>)
else()
    add_harness(commands)
    target_link_libraries(fuzz_commands PRIVATE lucidgc::lucidgc)
endif()

foreach(name elf names)
    add_harness(${name} "$<FILTER:$<TARGET_OBJECTS:lucidgc_engine>,INCLUDE,/src/os/>")
    lucidgc_optimise_at_link_time(fuzz_${name})
endforeach()

add_executable(fuzz_subject subject.c)
target_link_libraries(fuzz_subject PRIVATE lucidgc::lucidgc)

add_test(NAME fuzz.seeds COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_fuzz_seeds.py -v)
add_test(NAME fuzz.agent COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_fuzz_agent.py -v)
set_tests_properties(fuzz.seeds fuzz.agent PROPERTIES TIMEOUT 300
                     ENVIRONMENT "BUILD_DIRECTORY=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER}")
