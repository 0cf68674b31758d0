#include "search/contenders.cpp"

#include <gmock/gmock.h>

namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Contenders, OneDisturbedSampleDropsNothing) {
    vkconst::Contenders contenders;
    contenders.add(0, 2, 1);
    contenders.add(1, 30, 1);
    EXPECT_THAT(contenders.dropLosers(), IsEmpty());
    contenders.add(0, 2, 2);
    contenders.add(1, 1.5, 2);
    EXPECT_THAT(contenders.dropLosers(), IsEmpty());
    EXPECT_THAT(contenders.all(), ElementsAre(1, 0));
}

TEST(Contenders, ClearLosersGo) {
    vkconst::Contenders contenders;
    contenders.add(0, 1, 3);
    contenders.add(1, 3, 3);
    contenders.add(2, 3, 1);
    contenders.add(3, 5000, 1);
    EXPECT_THAT(contenders.dropLosers(), ElementsAre(1, 3));
    EXPECT_THAT(contenders.undecided(), ElementsAre(2));
}

TEST(Contenders, OnlyTwelveAreKept) {
    vkconst::Contenders contenders;
    for (std::size_t index = 0; index < 14; ++index) contenders.add(index, 1, 3);
    EXPECT_THAT(contenders.dropLosers(), ElementsAre(12, 13));
}

} // namespace
