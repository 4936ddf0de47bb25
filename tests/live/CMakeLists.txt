# ps, stat, ctl, top and metrics, against running programs.

find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_executable(live_boehm_subject subject.c boehm_door.c)
target_include_directories(live_boehm_subject PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(live_boehm_subject PRIVATE ${BOEHM_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
add_executable(live_precise_subject subject.c precise_door.c)
target_link_libraries(live_precise_subject PRIVATE lucidgc::lucidgc Threads::Threads ${CMAKE_DL_LIBS})
add_executable(live_impostor impostor.c)
target_include_directories(live_impostor PRIVATE ${PROJECT_SOURCE_DIR}/src)

set(environment BUILD_DIRECTORY=${PROJECT_BINARY_DIR} PROGRAM_DIRECTORY=$<TARGET_FILE_DIR:live_impostor>)
foreach(topic figures stat control census lifetime server impostors isolation promtool)
    add_test(NAME live.${topic} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_live_${topic}.py -v)
    set_tests_properties(live.${topic} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
endforeach()
set_tests_properties(live.isolation live.promtool PROPERTIES SKIP_RETURN_CODE 77)
