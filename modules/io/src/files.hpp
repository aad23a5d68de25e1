#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sink.hpp"

namespace varve::detail::io {

struct CloseFile {
    void operator()(std::FILE* file) const noexcept { std::fclose(file); }
};

using FileHandle = std::unique_ptr<std::FILE, CloseFile>;

// The path as UTF-8.
std::string text_of_path(const std::filesystem::path& path);

// Writes a new file beside the target, which it replaces only in `commit`.
class AtomicFile final : public Sink {
public:
    explicit AtomicFile(const std::filesystem::path& target);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    void write(std::span<const std::byte> bytes) override;
    void commit();

private:
    std::filesystem::path target_;
    std::filesystem::path draft_; // Empty once it is the target.
    FileHandle file_;
};

// The bytes of a file, or of memory that outlives it.
class Input {
public:
    explicit Input(std::span<const std::byte> bytes) noexcept
        : bytes_(bytes), size_(bytes.size()) {}
    explicit Input(const std::filesystem::path& path);

    [[nodiscard]] std::uint64_t size() const noexcept { return size_; }

    // A file may change between two reads.
    [[nodiscard]] bool is_file() const noexcept { return file_ != nullptr; }

    // The bytes must lie within `size()`. A file's are read into `buffer`.
    std::span<const std::byte> read(std::uint64_t offset, std::size_t count,
                                    std::vector<std::byte>& buffer);

private:
    std::span<const std::byte> bytes_;
    FileHandle file_;
    std::uint64_t size_ = 0;
    std::uint64_t position_ = 0;
};

} // namespace varve::detail::io
