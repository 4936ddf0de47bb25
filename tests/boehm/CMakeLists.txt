# The documented GC_ interface. Each topic runs on Boehm too, which shows that the tests ask for nothing else.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(boehm_tests ${sources})
target_link_libraries(boehm_tests PRIVATE test_suite test_collector)

foreach(source ${sources})
    get_filename_component(topic ${source} NAME_WE)
    add_collector_test(boehm.${topic}.reference boehm COMMAND boehm_tests ${topic})
    add_collector_test(boehm.${topic} lucidgc COMMAND boehm_tests ${topic})
endforeach()
add_collector_test(boehm.verified lucidgc OPTIONS verify COMMAND boehm_tests)
foreach(policy optavgpause gencon)
    add_collector_test(boehm.${policy} lucidgc OPTIONS policy=${policy},verify COMMAND boehm_tests)
endforeach()
