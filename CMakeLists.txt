cmake_minimum_required(VERSION 3.20)
project(Carafe VERSION 0.1.0 LANGUAGES C ASM)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

option(CARAFE_ASSERTS "Check internal invariants" OFF)
option(CARAFE_SANITIZE "Build with ASan and UBSan" OFF)
option(CARAFE_FUZZ "Instrument for libFuzzer, which needs clang; see scripts/fuzz" OFF)
set(CARAFE_JDK /usr/lib/jvm/java-17-openjdk-amd64 CACHE PATH "The JDK 17 to build against, and to use by default")
file(REAL_PATH ${CARAFE_JDK} default_jdk)

add_compile_options(-Wall -Wextra -Werror -fno-strict-aliasing -fwrapv -fno-plt -fno-omit-frame-pointer
                    -ffile-prefix-map=${CMAKE_SOURCE_DIR}/=)
add_compile_definitions(_GNU_SOURCE CARAFE_DEFAULT_JDK="${default_jdk}" $<$<BOOL:${CARAFE_ASSERTS}>:CARAFE_ASSERTS>)
if(CARAFE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(CARAFE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
include_directories(${CMAKE_SOURCE_DIR}/shared ${CMAKE_SOURCE_DIR})
include_directories(SYSTEM ${CMAKE_BINARY_DIR} ${CARAFE_JDK}/include ${CARAFE_JDK}/include/linux)

find_package(PkgConfig REQUIRED)
pkg_check_modules(libuv REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(capstone REQUIRED IMPORTED_TARGET capstone)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
# Static, to spare every job the loading of a library.
find_library(PROTOBUF_C libprotobuf-c.a REQUIRED)
find_library(LIBDEFLATE libdeflate.a REQUIRED)
include(cmake/generated.cmake)

# Sets `variable` to the sources in the given folders and below.
function(carafe_sources variable)
  list(TRANSFORM ARGN APPEND /*.[cS] OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

carafe_sources(base_sources shared/base)
add_library(carafe_base OBJECT ${base_sources})

carafe_sources(wire_sources shared/wire)
add_library(carafe_wire STATIC ${wire_sources} ${generated_sources})
target_link_libraries(carafe_wire PUBLIC ${PROTOBUF_C})

carafe_sources(vm_sources shared/classfile shared/verifier shared/method_area shared/heap shared/runtime
               shared/interpreter shared/compiler shared/jni shared/jdk shared/layer shared/diagnostics)
add_library(carafe_vm OBJECT ${vm_sources})
target_link_libraries(carafe_vm PUBLIC carafe_wire ${LIBDEFLATE})

# Links the whole VM into `target`, which then passes for the libjvm.so that the JDK's libraries need. Every such
# program gets the same objects in the same order, and so agrees on the layout of the LAYERED globals.
function(carafe_link_vm target)
  target_link_libraries(${target} PRIVATE carafe_base carafe_vm m)
  target_link_options(${target} PRIVATE -rdynamic -Wl,-soname,libjvm.so
                      -Wl,--version-script=${CMAKE_SOURCE_DIR}/shared/jni/exports.map)
endfunction()

carafe_sources(launcher_sources client/launcher)
add_executable(carafe ${launcher_sources})
carafe_link_vm(carafe)

add_executable(make_home cmake/make_home.c)
target_link_libraries(make_home PRIVATE carafe_base carafe_wire)
set_target_properties(make_home PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
add_custom_command(TARGET carafe POST_BUILD COMMAND make_home jdk WORKING_DIRECTORY ${CMAKE_BINARY_DIR})

carafe_sources(builder_sources builder)
if(builder_sources)
  add_executable(carafe-builder ${builder_sources})
  carafe_link_vm(carafe-builder)
  target_link_libraries(carafe-builder PRIVATE PkgConfig::libzip PkgConfig::zlib)
endif()

carafe_sources(inspector_sources client/inspector)
add_executable(carafe-inspector ${inspector_sources})
carafe_link_vm(carafe-inspector)
target_link_libraries(carafe-inspector PRIVATE PkgConfig::jansson PkgConfig::capstone)

# What the daemon writes and the tool reads.
carafe_sources(state_sources daemon/state)
add_library(carafe_state STATIC ${state_sources})
target_link_libraries(carafe_state PUBLIC carafe_wire PkgConfig::sqlite)

file(GLOB daemon_sources CONFIGURE_DEPENDS daemon/*.c)
add_executable(carafed ${daemon_sources})
target_link_libraries(carafed PRIVATE carafe_base carafe_state PkgConfig::libuv)

carafe_sources(tool_sources client/tool)
add_executable(carafe-tool ${tool_sources} shared/classfile/descriptor.c)
target_compile_definitions(carafe-tool PRIVATE CARAFE_VERSION="${PROJECT_VERSION}")
target_compile_options(carafe-tool PRIVATE -Wno-missing-field-initializers)  # Few columns set their last member.
target_link_libraries(carafe-tool PRIVATE carafe_base carafe_state PkgConfig::jansson)

include(cmake/install.cmake)
add_subdirectory(tests EXCLUDE_FROM_ALL)
