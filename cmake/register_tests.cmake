# Included by CTest each time it starts, so that it reads the current test sources.

# Registers the Catch2 program `executable` as CTest entries with the label `suite`: one for each
# TEST_CASE that calls NEEDS_DATA(), which is reported as skipped without data, and one named `suite`
# for all others. The remaining arguments are its source files.
function(antiphase_register_suite suite executable)
  set(properties LABELS ${suite} SKIP_RETURN_CODE 77
      FAIL_REGULAR_EXPRESSION "No test cases matched|No tests ran")
  set(string_literal [["(\\.|[^"\\])*"]])
  set(exclusions "")
  foreach(source IN LISTS ARGN)
    file(READ ${source} text)
    string(FIND "${text}" "NEEDS_DATA()" macro_offset REVERSE)
    while(macro_offset GREATER -1)
      string(SUBSTRING "${text}" 0 ${macro_offset} text)
      string(FIND "${text}" "\nTEST_CASE(" case_offset REVERSE)
      if(case_offset EQUAL -1)
        break()  # outside any TEST_CASE; without data the whole suite is then reported as skipped
      endif()
      string(SUBSTRING "${text}" ${case_offset} -1 case_text)
      string(SUBSTRING "${text}" 0 ${case_offset} text)
      string(FIND "${text}" "NEEDS_DATA()" macro_offset REVERSE)

      # The name may consist of adjacent string literals.
      string(REGEX REPLACE "\"[ \n]+\"" "" case_text "${case_text}")
      string(REGEX MATCH "${string_literal}" name "${case_text}")
      string(REGEX REPLACE "^\"(.*)\"$" "\\1" name "${name}")
      string(REGEX REPLACE "([][,])" "\\\\\\1" test_spec "${name}")
      add_test("${suite}: ${name}" "${executable}" "${test_spec}")
      set_tests_properties("${suite}: ${name}" PROPERTIES ${properties})
      string(REPLACE ";" "\\;" test_spec "${test_spec}")
      list(APPEND exclusions "~${test_spec}")
    endwhile()
  endforeach()
  add_test(${suite} "${executable}" ${exclusions})
  set_tests_properties(${suite} PROPERTIES ${properties})
endfunction()
