# What happens when the system refuses something, or has little to give. "make faults" runs the whole sweep.

add_library(fault_injector MODULE injector.c)
target_link_libraries(fault_injector PRIVATE ${CMAKE_DL_LIBS})
add_custom_target(fault_programs)
add_dependencies(fault_programs fault_injector lucidgc)

function(add_fault_subjects door library)
    add_library(faults_${door} OBJECT graph.c ${door}_door.c)
    target_link_libraries(faults_${door} PUBLIC ${library} Threads::Threads)
    foreach(subject tour squeezed restored)
        add_executable(faults_${door}_${subject} ${subject}.c)
        target_link_libraries(faults_${door}_${subject} PRIVATE faults_${door})
        add_dependencies(fault_programs faults_${door}_${subject})
    endforeach()
endfunction()

add_fault_subjects(boehm gc)
add_fault_subjects(precise lucidgc::lucidgc)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(FAULT_SEED 1 CACHE STRING "The seed of the sample of faults")
add_test(NAME faults.sample
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/sweep.py --sample 150 --seed ${FAULT_SEED})
add_test(NAME faults.agent COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/agent_sweep.py
                                   --places 3 process_vm_readv mremap calloc)
set(tests faults.sample faults.agent)
foreach(class List Lacks Limits Restore)
    string(TOLOWER faults.${class} name)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_faults.py -v ${class})
    list(APPEND tests ${name})
endforeach()
set_tests_properties(${tests} PROPERTIES ENVIRONMENT BUILD_DIRECTORY=${PROJECT_BINARY_DIR} TIMEOUT 600)
