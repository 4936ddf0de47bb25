# The management interface, through both doors and under each of their policies.
# The tests in shared/ are compiled once and linked into both programs.

file(GLOB shared_sources CONFIGURE_DEPENDS harness/*.c shared/*.c)
add_library(management_shared OBJECT ${shared_sources})
target_include_directories(management_shared PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(management_shared PUBLIC test_suite)

function(add_management_tests door library)
    file(GLOB sources CONFIGURE_DEPENDS ${door}/*.c)
    add_executable(management_${door}_tests ${sources})
    target_link_libraries(management_${door}_tests PRIVATE management_shared ${library})
    foreach(policy ${ARGN})
        set(name management.${door}.${policy})
        add_collector_test(${name} lucidgc COMMAND management_${door}_tests)
        set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT TESTED_POLICY=${policy})
    endforeach()
endfunction()

add_management_tests(precise lucidgc::lucidgc gencon optthruput optavgpause balanced metronome nogc)
add_management_tests(boehm gc optthruput nogc)
