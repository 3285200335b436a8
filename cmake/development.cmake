# Settings for this project's own programs. None of them reaches a consumer.
option(ANTIPHASE_WERROR "Treat warnings as errors" OFF)
option(ANTIPHASE_NATIVE "Compile for the host processor" OFF)
set(ANTIPHASE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The default prologue marks a precompiled header as a system header, which disables its warnings.
set(CMAKE_PCH_PROLOGUE "")

add_library(antiphase_development INTERFACE)
target_link_libraries(antiphase_development INTERFACE antiphase::antiphase)
target_compile_options(antiphase_development INTERFACE
  -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow
  $<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions>  # in Catch2's macros
  $<$<BOOL:${ANTIPHASE_WERROR}>:-Werror>
  $<$<BOOL:${ANTIPHASE_NATIVE}>:-march=native>)
if(ANTIPHASE_SANITIZE)
  target_compile_options(antiphase_development INTERFACE -fsanitize=${ANTIPHASE_SANITIZE}
                                                         -fno-sanitize-recover=all)
  # _GLIBCXX_ASSERTIONS also enables ANTIPHASE_ASSERT.
  target_compile_definitions(antiphase_development INTERFACE ANTIPHASE_SANITIZED _GLIBCXX_ASSERTIONS)
  target_link_options(antiphase_development INTERFACE -fsanitize=${ANTIPHASE_SANITIZE})
endif()

# share_library_header(TARGET...): precompiles antiphase.hpp once for targets that have the same
# options. That pays only if most of them are built.
function(share_library_header first_target)
  if(CMAKE_DISABLE_PRECOMPILE_HEADERS)
    return()
  endif()
  target_precompile_headers(${first_target} PRIVATE <antiphase/antiphase.hpp>)
  foreach(target IN LISTS ARGN)
    target_precompile_headers(${target} REUSE_FROM ${first_target})
  endforeach()
endfunction()
