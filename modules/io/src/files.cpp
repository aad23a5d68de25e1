// This module's calls to the operating system.
#include "files.hpp"

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>

#include "problem.hpp"

#if defined(_WIN32)
#include <io.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

namespace varve::detail::io {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_system(const std::error_code& code) {
    refuse(Errc::io, code.message() + ".");
}

[[noreturn]] void refuse_errno() {
    refuse_system({errno != 0 ? errno : EIO, std::generic_category()});
}

enum class Opening : std::uint8_t { existing, fresh };

#if defined(_WIN32)

FileHandle open_file(const fs::path& path, Opening how) {
    return FileHandle(_wfopen(path.c_str(), how == Opening::fresh ? L"wbx" : L"rb"));
}

bool seek_to(std::FILE* file, std::uint64_t offset) noexcept {
    return _fseeki64(file, static_cast<long long>(offset), SEEK_SET) == 0;
}

long long seek_to_end(std::FILE* file) noexcept {
    return _fseeki64(file, 0, SEEK_END) == 0 ? _ftelli64(file) : -1;
}

bool sync_file(std::FILE* file) noexcept {
    return _commit(_fileno(file)) == 0;
}

void sync_folder(const fs::path& /*folder*/) noexcept {}

#else

FileHandle open_file(const fs::path& path, Opening how) {
    return FileHandle(std::fopen(path.c_str(), how == Opening::fresh ? "wbxe" : "rbe"));
}

bool seek_to(std::FILE* file, std::uint64_t offset) noexcept {
    return fseeko(file, static_cast<off_t>(offset), SEEK_SET) == 0;
}

long long seek_to_end(std::FILE* file) noexcept {
    return fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : -1;
}

// Some file systems have no way to do it.
bool sync_file(std::FILE* file) noexcept {
    return fsync(fileno(file)) == 0 || errno == EINVAL;
}

// If it fails, a loss of power leaves the old file, which is whole.
void sync_folder(const fs::path& folder) noexcept {
    if (const int handle = ::open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_CLOEXEC);
        handle >= 0) {
        fsync(handle);
        ::close(handle);
    }
}

#endif

// A link stays, and the file that it leads to is replaced.
fs::path follow_links(fs::path path) {
    std::error_code ignored;
    for (int step = 0; step != 40 && fs::is_symlink(path, ignored); ++step) {
        path = path.parent_path() / fs::read_symlink(path, ignored);
    }
    return path;
}

} // namespace

std::string text_of_path(const fs::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

AtomicFile::AtomicFile(const fs::path& target) : target_(follow_links(target)) {
    std::error_code ignored;
    const fs::file_status old = fs::symlink_status(target_, ignored);
    if (!target_.has_filename() || (fs::exists(old) && !fs::is_regular_file(old))) {
        refuse(Errc::io, "it is not the name of a regular file.");
    }
    std::random_device dice;
    for (int attempt = 0; file_ == nullptr; ++attempt) {
        draft_ = target_.parent_path() / (".varve-" + std::to_string(dice()) + ".tmp");
        file_ = open_file(draft_, Opening::fresh);
        if (file_ == nullptr && (errno != EEXIST || attempt == 100)) {
            refuse_errno();
        }
    }
    if (fs::exists(old)) {
        fs::permissions(draft_, old.permissions(), ignored);
    }
}

AtomicFile::~AtomicFile() {
    file_.reset();
    if (std::error_code ignored; !draft_.empty()) {
        fs::remove(draft_, ignored);
    }
}

void AtomicFile::write(std::span<const std::byte> bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
        refuse_errno();
    }
}

void AtomicFile::commit() {
    if (std::fflush(file_.get()) != 0 || !sync_file(file_.get()) ||
        std::fclose(file_.release()) != 0) {
        refuse_errno();
    }
    std::error_code code;
    fs::rename(draft_, target_, code);
    if (code) {
        refuse_system(code);
    }
    draft_.clear();
    sync_folder(target_.parent_path());
}

// The size is that of the open file, since a save may replace the one at the path at any time.
Input::Input(const fs::path& path) {
    if (std::error_code code; !fs::is_regular_file(path, code)) {
        code ? refuse_system(code) : refuse(Errc::io, "it is not a regular file.");
    }
    file_ = open_file(path, Opening::existing);
    const long long end = file_ != nullptr ? seek_to_end(file_.get()) : -1;
    if (end < 0) {
        refuse_errno();
    }
    position_ = size_ = static_cast<std::uint64_t>(end);
}

std::span<const std::byte> Input::read(std::uint64_t offset, std::size_t count,
                                       std::vector<std::byte>& buffer) {
    if (file_ == nullptr) {
        return bytes_.subspan(static_cast<std::size_t>(offset), count);
    }
    buffer.resize(std::max(buffer.size(), count));
    if (offset != position_ && !seek_to(file_.get(), offset)) {
        refuse_errno();
    }
    if (count != 0 && std::fread(buffer.data(), 1, count, file_.get()) != count) {
        std::ferror(file_.get()) != 0 ? refuse_errno()
                                      : refuse(Errc::truncated, "it was truncated as it was read.");
    }
    position_ = offset + count;
    return std::span(buffer).first(count);
}

} // namespace varve::detail::io
