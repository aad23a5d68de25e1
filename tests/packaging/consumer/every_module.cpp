// A small game that passes one world through every module but varve::tracy, which with_tracy.cpp
// links. It saves to the file that its argument names.
#include <varve/inspector.hpp>
#include <varve/io.hpp>
#include <varve/query_text.hpp>
#include <varve/reflect.hpp>
#include <varve/schedule.hpp>
#include <varve/script.hpp>
#include <varve/tbb.hpp>
#include <varve/varve.h>
#include <varve/varve.hpp>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stdexcept>
#include <string>
#include <thread>

struct Health {
    int points;
};
VARVE_REFLECT(Health, "Health", points);

namespace {

void expect(bool holds, const std::string& otherwise) {
    if (!holds) {
        throw std::runtime_error(otherwise);
    }
}

void build_scene(varve::World& world) {
    varve::ScriptRunner runner(world);
    const char* const scene = "knight { Health: {points: 6} }\nsquire { Health: {points: 2} }";
    runner.run(varve::Script::parse(scene).value()).value();
}

void heal_everyone(varve::World& world) {
    varve::TbbExecutor executor(2);
    varve::Schedule schedule(world, {.executor = &executor, .always_use_threads = true});
    schedule.add("heal", [](Health& health) { ++health.points; }).parallel();
    schedule.tick(1);
}

void check_knight(const varve::World& world) {
    const Health& health = world.get<Health>(world.names().find("knight"));
    const std::string text = varve::to_json(varve::ValueView::of(health));
    expect(text == R"({"points": 7})", "the knight's health is " + text);

    const varve::TextQuery living = varve::TextQuery::compile(world, "Health").value();
    expect(living.count(world).value() == 2, "the text query does not find both entities");
}

std::size_t entities_by_c_api(const char* file) {
    VarveWorld* world = nullptr;
    std::size_t size = 0;
    const bool loaded = varve_world_create(nullptr, &world) == VARVE_OK &&
                        varve_load_file(world, file, nullptr) == VARVE_OK &&
                        varve_world_size(world, &size) == VARVE_OK;
    varve_world_destroy(world);
    expect(loaded, varve_last_error());
    return size;
}

// The whole answer from this machine, or nothing.
std::string http_get(std::uint16_t port, const std::string& path) {
    const std::string request = "GET " + path + " HTTP/1.1\r\nConnection: close\r\n" +
                                "Host: 127.0.0.1:" + std::to_string(port) + "\r\n\r\n";
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);

    std::string answer;
    const int connection = socket(AF_INET, SOCK_STREAM, 0);
    if (connection < 0) {
        return answer;
    }
    if (connect(connection, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
        write(connection, request.data(), request.size()) > 0) {
        char bytes[4096];
        for (ssize_t count = 0; (count = read(connection, bytes, sizeof bytes)) > 0;) {
            answer.append(bytes, static_cast<std::size_t>(count));
        }
    }
    close(connection);
    return answer;
}

void check_inspector(varve::World& world) {
    varve::Inspector inspector =
        varve::Inspector::start(world, {.port = 0, .print_url = false}).value();
    std::string page;
    std::string entities;
    std::atomic<bool> answered = false;
    std::thread browser([&, port = inspector.port()] {
        page = http_get(port, "/");
        entities = http_get(port, "/api/entities");
        answered = true;
    });
    while (!answered) {
        inspector.update();
        std::this_thread::yield();
    }
    browser.join();
    expect(page.find("<html") != std::string::npos, "the inspector's page is: " + page);
    expect(entities.find("knight") != std::string::npos, "the inspector lists: " + entities);
}

void play(const char* file) {
    varve::World world;
    build_scene(world);
    heal_everyone(world);
    varve::save(world, file, {.compression = varve::Compression::fast}).value();

    varve::World loaded;
    varve::load(loaded, file).value();
    check_knight(loaded);
    check_inspector(loaded);
    expect(entities_by_c_api(file) == world.size(), "the C API has loaded another world");
}

} // namespace

int main(int argc, char** argv) {
    try {
        expect(argc == 2, "give the name of a file to save to");
        play(argv[1]);
        return EXIT_SUCCESS;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "every_module: %s\n", error.what());
        return EXIT_FAILURE;
    }
}
