# The sources that the build writes. Sets `generated_sources`.

find_program(PROTOC_C protoc-c REQUIRED)
file(GLOB protocols CONFIGURE_DEPENDS RELATIVE ${CMAKE_SOURCE_DIR} proto/*.proto)
list(TRANSFORM protocols REPLACE "(.*)\\.proto" "${CMAKE_BINARY_DIR}/\\1.pb-c.c" OUTPUT_VARIABLE protocol_sources)
list(TRANSFORM protocol_sources REPLACE "c$" "h" OUTPUT_VARIABLE protocol_headers)
add_custom_command(OUTPUT ${protocol_sources} ${protocol_headers}
                   COMMAND ${PROTOC_C} --c_out=${CMAKE_BINARY_DIR} ${protocols}
                   DEPENDS ${protocols} WORKING_DIRECTORY ${CMAKE_SOURCE_DIR} VERBATIM)

# Layers hold raw structures and machine code, so only programs built from the same sources with the same flags may
# share them. The id that says so lives in one tiny object: a change costs one compilation and the links.
string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
file(CONFIGURE OUTPUT build_flags.txt CONTENT "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}
${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${configuration}} ${CMAKE_EXE_LINKER_FLAGS}
${CARAFE_ASSERTS} ${CARAFE_SANITIZE} ${default_jdk}\n")
set(product_folders shared client daemon builder proto cmake)
list(TRANSFORM product_folders APPEND /[a-z]*[a-zS])  # Not what editors leave behind.
file(GLOB_RECURSE identifying_files CONFIGURE_DEPENDS ${product_folders})
list(APPEND identifying_files ${CMAKE_SOURCE_DIR}/CMakeLists.txt ${CMAKE_BINARY_DIR}/build_flags.txt)
list(JOIN identifying_files "\n" lines)
file(CONFIGURE OUTPUT build_inputs.txt CONTENT "${lines}\n")
add_custom_command(OUTPUT build_id.c
                   COMMAND ${CMAKE_COMMAND} -DINPUT_LIST=build_inputs.txt -DOUTPUT=build_id.c
                           -P ${CMAKE_CURRENT_LIST_DIR}/build_id.cmake
                   DEPENDS ${identifying_files} ${CMAKE_BINARY_DIR}/build_inputs.txt VERBATIM)

set(generated_sources ${protocol_sources} ${CMAKE_BINARY_DIR}/build_id.c)
