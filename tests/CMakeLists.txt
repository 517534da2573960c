# Nothing here is built by default: `cmake --build build --target test-programs` leaves it all in build/tests.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
add_custom_target(test-programs)

pkg_check_modules(check IMPORTED_TARGET check)
if(check_FOUND)
  add_library(unit_main OBJECT unit/main.c)
  target_link_libraries(unit_main PUBLIC PkgConfig::check)
  file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
  foreach(source IN LISTS unit_tests)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    carafe_link_vm(${name})
    target_link_libraries(${name} PRIVATE unit_main)
    add_dependencies(test-programs ${name})
  endforeach()
endif()

# Stand-ins for a job and for the builder, with which the system tests drive the daemon into its corners.
file(GLOB mocks CONFIGURE_DEPENDS system/mock_*.c)
foreach(source IN LISTS mocks)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE carafe_base carafe_wire)
  add_dependencies(test-programs ${name})
endforeach()

# An application's native library. JNI dictates its functions' parameters, used or not.
add_library(natives MODULE system/jni/natives.c)
target_compile_options(natives PRIVATE -Wno-unused-parameter)
add_dependencies(test-programs natives)

# The JNI probe builds its own library. This target tells clang-tidy how.
add_library(probe MODULE bench/probes/jni/probe.c)
target_compile_options(probe PRIVATE -Wno-unused-parameter)

add_library(failing MODULE system/failing.c)
target_compile_options(failing PRIVATE -fno-sanitize=all)
add_dependencies(test-programs failing)

add_subdirectory(fuzz)
