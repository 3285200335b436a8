# antiphase::precompiled, which is compiled in the consumer's build, with its compiler and only if it is linked.
add_library(antiphase_precompiled STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/precompiled.cpp)
add_library(antiphase::precompiled ALIAS antiphase_precompiled)
target_link_libraries(antiphase_precompiled PUBLIC antiphase::antiphase)
target_precompile_headers(antiphase_precompiled INTERFACE <antiphase/precompiled.hpp>)
# The surrogate models are too slow without optimisation.
target_compile_options(antiphase_precompiled PRIVATE $<$<NOT:$<CONFIG:Release>>:-O2>)
set_target_properties(antiphase_precompiled PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)
