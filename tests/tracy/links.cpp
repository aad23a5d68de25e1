// Shows that the real client has the functions that the adapter calls. It is never run.
#include <varve/tracy.hpp>

int main() {
    varve::TracyTracer tracer;
    tracer.push(varve::Zone::system, "move");
    tracer.pop();
}
