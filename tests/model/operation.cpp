#include "model/operation.hpp"

#include <algorithm>
#include <vector>

#include <varve/validate.hpp>

namespace varve::model {
namespace {

// Each operation as often as its weight, by name so that the order of linking does not matter.
using Lottery = std::vector<Operation>;

struct Lotteries {
    Lottery unlinked;
    Lottery linked;
    Lottery links_only;
};

Lotteries& lotteries() {
    static Lotteries both;
    return both;
}

void enter(Lottery& lottery, std::initializer_list<Operation> operations) {
    for (const Operation& operation : operations) {
        const auto place = std::ranges::upper_bound(lottery, operation.name, {}, &Operation::name);
        lottery.insert(place, operation.weight, operation);
    }
}

std::vector<void (*)(Trial&)>& comparisons() {
    static std::vector<void (*)(Trial&)> checks;
    return checks;
}

} // namespace

Operations::Operations(std::initializer_list<Operation> operations) {
    enter(lotteries().unlinked, operations);
    enter(lotteries().linked, operations);
}

LinkOperations::LinkOperations(std::initializer_list<Operation> operations) {
    enter(lotteries().linked, operations);
    enter(lotteries().links_only, operations);
}

Comparison::Comparison(void (*check)(Trial&)) {
    comparisons().push_back(check);
}

const Operation& pick_operation(const Setup& setup, Dice& dice) {
    return dice.among(setup.linked ? lotteries().linked : lotteries().unlinked);
}

const Operation& pick_link_operation(Dice& dice) {
    return dice.among(lotteries().links_only);
}

void compare(Trial& trial) {
    const Result<void> valid = validate(trial.world);
    REQUIRE(valid, valid.error().message);
    for (const auto check : comparisons()) {
        check(trial);
    }
}

} // namespace varve::model
