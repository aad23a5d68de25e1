// A libFuzzer target for the readers of saves and deltas. It seeds its corpus with JSON if
// the folder is named "json", and otherwise with binary files.
//
// Checksums would stop nearly every mutation, so an input that begins with 'S' or 'D' is a stream
// of sections, which is given valid frames as a save or a delta. Any other is read as it is.
#include <varve/schedule.hpp>

#include "binary/frame_reader.hpp"
#include "binary/frame_writer.hpp"
#include "fuzz.hpp"
#include "io/game.hpp"

namespace varve::fuzz {
namespace {

using namespace test;

namespace io = detail::io;

constexpr std::uint64_t memory_limit = std::uint64_t{64} << 20U;

Bytes framed(std::span<const std::byte> stream, io::FileKind kind) {
    Bytes file;
    io::MemorySink sink(file);
    io::FrameWriter out(sink, kind, Compression::none);
    out.put_bytes(stream.data(), stream.size());
    out.finish();
    sink.finish();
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

void check_loaded(const World& world) {
    require(static_cast<bool>(validate(world)), "what loads is a valid world");
    const Bytes bytes = saved(world);
    for (const SaveFormat format : {SaveFormat::binary, SaveFormat::json}) {
        const Result<Snapshot> again = load_snapshot(world, saved(world, {.format = format}));
        require(again && saved(again.value()) == bytes, "what loads is saved and loaded unchanged");
    }
}

} // namespace

void write_seeds(const std::filesystem::path& corpus) {
    const auto write = [&](const Bytes& bytes) {
        add_seed(corpus, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    };
    for (std::uint64_t seed = 0; seed != 6; ++seed) {
        const Snapshot state = snapshot(seed_world(seed));
        if (corpus.filename() == "json") {
            write(saved(state, {.format = SaveFormat::json}));
            continue;
        }
        write(unframed(saved(state), io::FileKind::save));
        write(unframed(make_delta(delta_base(), state).value(), io::FileKind::delta));
        if (seed == 0) {
            write(saved(state, {.compression = Compression::fast}));
        }
    }
}

void try_input(std::string_view input) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(input));
    const char mode = input.empty() ? '\0' : input[0];
    World world = mode == 'D' ? fork(delta_base()) : World();
    const std::uint64_t hash = state_hash(world);
    const LoadOptions options{.max_bytes = memory_limit};
    const Result<void> done =
        mode == 'D'   ? apply_delta(world, framed(bytes.subspan(1), io::FileKind::delta),
                                    {DeltaCheck::changes, memory_limit})
        : mode == 'S' ? load(world, framed(bytes.subspan(1), io::FileKind::save), options)
                      : load(world, bytes, options);
    if (done) {
        check_loaded(world);
    } else {
        require(state_hash(world) == hash && validate(world), "a failure changes nothing");
    }
}

} // namespace varve::fuzz
