#include <varve/tracy.hpp>
#include <varve/varve.hpp>

int main() {
    varve::TracyTracer tracer;
    varve::World world;
    world.set_tracer(&tracer);
}
