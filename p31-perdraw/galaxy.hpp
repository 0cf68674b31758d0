// The scene: where each star is, and its colour. None of it is Vulkan.
#pragma once

#include "vkmini.hpp"

#include <numbers>
#include <random>

// [star]
/// All that one object needs: 32 bytes.
struct Star {
    glm::vec4 place; ///< its corner, and its size
    glm::vec4 color;
};
// [/star]
VKMINI_MEMBERS(Star, place, color);

/// Two spiral arms around a bright core, seen at a slant.
class Galaxy {
public:
    explicit Galaxy(int count) : orbits_(count), stars_(count) {
        // NOLINTNEXTLINE(cert-msc32-c,cert-msc51-cpp): check.py draws the same numbers
        std::minstd_rand generator;
        const auto random = [&] {
            return static_cast<double>(generator()) / std::minstd_rand::modulus;
        };
        for (int i = 0; i < count; ++i) {
            const double radius = std::pow(random(), 1.2);
            const double stray = 2 * random() - 1;
            const double arm = std::numbers::pi * (i % 2) + 7 * std::sqrt(radius);
            const bool giant = i % 97 == 0;
            // Whole steps of 1/255 add up exactly, so the check can count every star.
            const glm::dvec3 warm(30, 18, 9), cool(22, 46, 100), pink(150, 60, 110);
            const glm::dvec3 steps = giant ? pink : glm::floor(warm + (cool - warm) * radius);
            orbits_[i] = {radius, arm + stray * (0.4 + 1.1 * stray * stray), giant ? 2.0 : 1.0,
                          glm::vec4(steps / 255.0, 0)};
        }
    }

    /// Along thin rings, since a GPU blends neighbouring pixels faster than scattered ones.
    void sort() {
        std::ranges::sort(orbits_, {}, [](const Orbit& orbit) {
            return std::pair(std::floor(orbit.radius * 100), orbit.angle);
        });
    }

    /// The stars at that moment, each on a whole pixel of the frame.
    std::span<const Star> seenIn(const vkmini::Frame& frame) {
        const vkmini::Box whole = frame.zoomedToWindow().tile(0, 1, 1);
        const glm::dvec2 size(whole.width, whole.height);
        for (std::size_t i = 0; i < stars_.size(); ++i) {
            const auto [radius, start, side, color] = orbits_[i];
            const double angle = start - 0.1 * frame.seconds;
            const double x = radius * std::cos(angle), y = radius * std::sin(angle);
            const glm::dvec2 at(0.5 + 0.47 * x, 0.5 + 0.42 * y - 0.16 * x);
            // A triangle with legs this long covers one pixel's centre; a giant's covers three.
            const double legs = side + 0.4;
            stars_[i] = {{glm::floor(at * size) / size * 2.0 - 1.0, legs * 2.0 / size}, color};
        }
        return stars_;
    }

private:
    struct Orbit {
        double radius;
        double angle;
        double side;
        glm::vec4 color;
    };
    std::vector<Orbit> orbits_;
    std::vector<Star> stars_;
};
