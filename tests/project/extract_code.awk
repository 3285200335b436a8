# Turns the C++ blocks of Markdown files into one program that runs each of them. A block is a whole
# program with a main, or else the body of a function.
/^```cpp/ { in_block = 1; block_count++; body = "#line " FNR + 1 " \"" FILENAME "\"\n"; next }
in_block && /^```/ {
  in_block = 0
  if (!sub(/int main\(\)/, "void run()", body)) body = "void run() {\n" body "}\n"
  code = code "namespace block" block_count " {\n" body "}\n"
  calls = calls "block" block_count "::run();\n"
}
in_block && /^#include/ { includes = includes $0 "\n"; $0 = "" }
in_block { body = body $0 "\n" }
END {
  print "#include <antiphase/antiphase.hpp>\n" includes "namespace ga = antiphase;"
  print code "int main() {\n" calls "}"
}
