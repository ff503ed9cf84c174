# Compiles SOURCE with COMPILER and INCLUDES, and judges the messages.
set(ENV{LC_ALL} C)
list(TRANSFORM INCLUDES PREPEND -I)
execute_process(COMMAND ${COMPILER} -std=c++20 -fsyntax-only ${INCLUDES} ${SOURCE}
    ERROR_VARIABLE messages)
message("${messages}")

function(expect_count what pattern least most)
    string(REGEX MATCHALL "${pattern}" matches "${messages}")
    list(LENGTH matches count)
    if(count LESS least OR count GREATER most)
        message(SEND_ERROR "${count} ${what}, where ${least} to ${most} are allowed")
    endif()
endfunction()

expect_count("lines" "\n" 1 39)
expect_count("errors" "error:" 1 1)
expect_count("sentences of ours" "error: static.assert" 1 1)

# A source file may say what its sentence must name.
file(READ ${SOURCE} text)
if(text MATCHES "// The sentence names: ([^\n]+)")
    set(word ${CMAKE_MATCH_1})
    if(NOT messages MATCHES "error: static.assert[^\n]*${word}")
        message(SEND_ERROR "the sentence does not name ${word}")
    endif()
endif()
