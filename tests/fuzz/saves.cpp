// A libFuzzer target for the readers of saves and deltas. Its last argument is a corpus, which it
// seeds: with JSON if the folder is named "json", and otherwise with binary files.
//
// Checksums would stop nearly every mutation, so an input that begins with 'S' or 'D' is a stream
// of sections, which is given valid frames as a save or a delta. Any other is read as it is.
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include <varve/schedule.hpp>

#include "binary/frame_reader.hpp"
#include "binary/frame_writer.hpp"
#include "io/game.hpp"

namespace varve::test {
namespace {

namespace io = detail::io;

constexpr std::uint64_t memory_limit = std::uint64_t{64} << 20U;

void require(bool holds, const char* promise) {
    if (!holds) {
        std::fprintf(stderr, "broken promise: %s\n", promise);
        std::abort();
    }
}

Bytes framed(std::span<const std::byte> stream, io::FileKind kind) {
    Bytes file;
    io::MemorySink sink(file);
    io::FrameWriter out(sink, kind, Compression::none);
    out.put_bytes(stream.data(), stream.size());
    out.finish();
    return file;
}

Bytes unframed(const Bytes& file, io::FileKind kind) {
    io::Input input(file);
    const Progress none;
    io::FrameReader in(input, kind, none);
    Bytes stream(1 + in.left(), static_cast<std::byte>(kind == io::FileKind::save ? 'S' : 'D'));
    in.take_into(stream.data() + 1, stream.size() - 1);
    return stream;
}

const Snapshot& delta_base() {
    static const Snapshot base = snapshot(played_game(7, 40));
    return base;
}

// Its last component is one that no program declares.
World seed_world(std::uint64_t seed) {
    World world = fork(delta_base());
    model::Dice dice(seed);
    play(world, dice, 12);
    if (seed % 2 == 0) {
        Schedule schedule(world);
        schedule.add<Changed<Spot>>("send", [](const Spot&, EventWriter<Owes> out,
                                               Local<int> sent) { out.send({++*sent}); });
        schedule.tick(1);
    }
    const Type unknown =
        Type::structure("mod.Loot", {{"bags", Type::vector(Type::of<Bag>())},
                                     {"odds", Type::of<std::map<Entity, char>>()}});
    world.add(world.spawn(), world.component(unknown.component()));
    return world;
}

void write_seeds(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
    int count = 0;
    const auto write = [&](const Bytes& bytes) {
        std::ofstream(folder / ("seed-" + std::to_string(count++)), std::ios::binary)
            .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    };
    for (std::uint64_t seed = 0; seed != 6; ++seed) {
        const Snapshot state = snapshot(seed_world(seed));
        if (folder.filename() == "json") {
            write(saved(state, {.format = Format::json}));
            continue;
        }
        write(unframed(saved(state), io::FileKind::save));
        write(unframed(make_delta(delta_base(), state).value(), io::FileKind::delta));
        if (seed == 0) {
            write(saved(state, {.compression = Compression::fast}));
        }
    }
}

void check_loaded(const World& world) {
    require(static_cast<bool>(validate(world)), "what loads is a valid world");
    const Bytes bytes = saved(world);
    for (const Format format : {Format::binary, Format::json}) {
        const Result<Snapshot> again = load_snapshot(world, saved(world, {.format = format}));
        require(again && saved(again.value()) == bytes, "what loads is saved and loaded unchanged");
    }
}

void try_input(std::span<const std::byte> input) {
    const char mode = input.empty() ? '\0' : static_cast<char>(input[0]);
    World world = mode == 'D' ? fork(delta_base()) : World();
    const std::uint64_t hash = state_hash(world);
    const LoadOptions options{.max_bytes = memory_limit};
    const Result<void> done =
        mode == 'D'   ? apply_delta(world, framed(input.subspan(1), io::FileKind::delta),
                                    {Verify::changes, memory_limit})
        : mode == 'S' ? load(world, framed(input.subspan(1), io::FileKind::save), options)
                      : load(world, input, options);
    if (done) {
        check_loaded(world);
    } else {
        require(state_hash(world) == hash && validate(world), "a failure changes nothing");
    }
}

} // namespace
} // namespace varve::test

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    const char* const last = (*arguments)[*count - 1];
    if (*count > 1 && last[0] != '-' && !std::filesystem::is_regular_file(last)) {
        varve::test::write_seeds(last);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    varve::test::try_input(std::as_bytes(std::span(data, size)));
    return 0;
}
// NOLINTEND(readability-identifier-naming)
