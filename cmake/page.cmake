# A script: joins the files of the report's page and the chart library into one page, and writes that as a C array.

# Several packages' scripts end by naming a source map, which a browser's tools would ask for.
file(READ ${CHART_JS} chart_library)
string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" chart_library "${chart_library}")
set(chart_notice "Chart.js, copyright its contributors, is under the MIT License.")
if(CHART_JS_NOTICE)
    file(READ ${CHART_JS_NOTICE} chart_notice)
endif()
string(REPLACE "&" "&amp;" chart_notice "${chart_notice}")
string(REPLACE "<" "&lt;" chart_notice "${chart_notice}")

file(READ ${FOLDER}/style.css style)
file(GLOB script_files ${FOLDER}/*.js)
foreach(file ${script_files})
    file(READ ${file} text)
    string(APPEND scripts "${text}")
endforeach()
if("${chart_library}${scripts}" MATCHES "</script|<!--")
    message(FATAL_ERROR "A script of the page contains \"${CMAKE_MATCH_0}\", which would end its element.")
endif()

file(READ ${FOLDER}/page.html page)
string(CONFIGURE "${page}" page @ONLY)
string(HEX "${page}" bytes)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "const unsigned char report_template[] = {\n${bytes}0};\n")
