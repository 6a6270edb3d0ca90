// Chooses a pixel's colour. Each kind of ground has a short ramp of tones, which grow bluer toward
// the night, and the light picks one: that, and a little dithering, makes it pixel art.
#include "cli/planets/planet.h"

#include <math.h>

enum planet_ground {
    DEEP,
    SHALLOW,
    ICE,
    TUNDRA,
    GRASS,
    FOREST,
    SAND,
    DUST,
    ROCK,
    BASALT,
    LAVA,
    CLOUD,
    SMOG
};
enum { NIGHT, DUSK, DAY, NOON, TONE_COUNT };

static const uint32_t ramps[][TONE_COUNT] = {
    [DEEP] = {0x0b1233, 0x183a78, 0x2158a8, 0x2c72c4},
    [SHALLOW] = {0x0e193d, 0x22588f, 0x3289c4, 0x4aa8d8},
    [ICE] = {0x28315c, 0x8c9cc8, 0xcddcf0, 0xf4f9ff},
    [TUNDRA] = {0x1a2040, 0x525f6c, 0x84937c, 0xa8b492},
    [GRASS] = {0x141f3a, 0x3a6650, 0x5f9e4a, 0x8cc152},
    [FOREST] = {0x101a33, 0x244a48, 0x34733f, 0x4c9444},
    [SAND] = {0x221f40, 0x8c6e62, 0xd0aa6c, 0xefd48c},
    [DUST] = {0x1f1836, 0x70424c, 0xb06a44, 0xd48e54},
    [ROCK] = {0x1a1a36, 0x54485a, 0x856e62, 0xab947c},
    [BASALT] = {0x150f22, 0x2b2233, 0x453640, 0x635054},
    [LAVA] = {0xa82a1c, 0xe4501c, 0xff8c24, 0xffd454},
    [CLOUD] = {0x242c54, 0x9ca4cc, 0xe0e6f6, 0xffffff},
    [SMOG] = {0x261c3a, 0x94786c, 0xd8bc94, 0xf4e2b8},
};

static trn_color color_of(uint32_t hex, uint8_t alpha) {
    return (trn_color){(uint8_t)(hex >> 16), (uint8_t)(hex >> 8), (uint8_t)hex, alpha};
}

// From 0 at `from` to 1 at `to`.
static float share_between(float from, float to, float value) {
    return fminf(fmaxf((value - from) / (to - from), 0), 1);
}

// Seas shrink as a planet warms, and are gone once it boils.
static float sea_level(const struct planet *planet) {
    return 0.02f - 0.55f * share_between(25, 100, planet->temperature) -
           (planet->temperature >= 100 ? 9.0f : 0.0f);
}

static enum planet_ground choose_scorched_ground(const struct planet *planet,
                                                 const struct surface_sample *sample) {
    float melt = share_between(250, 1400, planet->temperature);
    if (melt > 0 &&
        (sample->land < -0.55f + 0.75f * melt || fabsf(sample->veins) < 0.02f + 0.04f * melt)) {
        return LAVA;
    }
    if (melt > 0.15f + 0.3f * sample->land) {
        return sample->land > 0.3f + 0.3f * melt ? ROCK : BASALT;
    }
    return sample->land > 0.33f ? ROCK : sample->land + sample->damp / 2 > 0 ? DUST : SAND;
}

static enum planet_ground choose_ground(const struct planet *planet,
                                        const struct surface_sample *sample, float latitude) {
    float above_sea = sample->land - sea_level(planet);
    float warmth = planet->temperature + 16 - 42 * latitude * latitude + 9 * sample->veins -
                   24 * fmaxf(sample->land - 0.2f, 0);
    if (above_sea < 0) {
        bool is_open = warmth > -7 || (fabsf(sample->veins) < 0.025f && warmth > -90);
        return !is_open ? ICE : above_sea > -0.09f || warmth <= -7 ? SHALLOW : DEEP;
    }
    if (warmth < -2) {
        return sample->land > 0.36f && sample->rise > 0 ? ROCK : ICE;
    }
    float damp = sample->damp + 0.3f - 0.5f * above_sea - 0.9f * share_between(22, 65, warmth);
    if (warmth > 70 || damp < -0.3f) {
        return choose_scorched_ground(planet, sample);
    }
    if (sample->land > 0.48f) {
        return ROCK;
    }
    return warmth < 5 ? TUNDRA : damp < -0.1f ? SAND : damp < 0.25f ? GRASS : FOREST;
}

static int choose_tone(struct sunlight light) {
    float lit = light.lit + (light.is_odd ? 0.035f : -0.035f);
    return (lit > 0) + (lit > 0.28f) + (lit > 0.68f);
}

// The cloud noise must pass this for there to be a cloud.
static float clear_sky(const struct planet *planet) {
    return 0.17f + 0.4f * share_between(-10, -90, planet->temperature) +
           0.2f * share_between(40, 120, planet->temperature) +
           share_between(250, 600, planet->temperature);
}

// People crowd the coasts and shun the ice. Above 0 where there are lights.
static float town_glow(const struct planet *planet, const struct surface_sample *sample,
                       enum planet_ground ground) {
    if (planet->population <= 0 || ground == DEEP || ground == SHALLOW || ground == LAVA) {
        return 0;
    }
    float inland = share_between(0, 0.3f, sample->land - sea_level(planet));
    return sample->towns - 0.36f + 0.2f * log10f(1 + 10 * planet->population) - 0.08f * inland -
           (ground == ICE ? 0.12f : 0);
}

trn_color planet_paint(const struct planet *planet, const struct surface_sample *sample,
                       struct sunlight light) {
    int tone = choose_tone(light);
    if (sample->cloud > clear_sky(planet)) {
        tone -= tone > DUSK && sample->shading_cloud > sample->cloud + 0.05f;
        return color_of(ramps[planet->temperature > 70 ? SMOG : CLOUD][tone], 255);
    }
    enum planet_ground ground = choose_ground(planet, sample, light.latitude);
    if (ground == LAVA) {
        float heat =
            fabsf(sample->veins) < 0.02f ? 0.7f : sample->towns + 0.4f - light.rim * light.rim / 4;
        return color_of(ramps[LAVA][(heat > 0) + (heat > 0.25f) + (heat > 0.5f)], 255);
    }
    float glow = town_glow(planet, sample, ground);
    if (tone == NIGHT && glow > 0 && (light.is_odd || glow > 0.1f)) {
        return color_of(glow > 0.17f ? 0xfff0b4 : glow > 0.07f ? 0xf8be50 : 0xa86c38, 255);
    }
    bool is_sea = ground == DEEP || ground == SHALLOW;
    if (is_sea && light.glint > (light.is_odd ? 0.985f : 0.994f)) {
        return color_of(0x7cc8ec, 255);
    }
    bool faces_away = !is_sea && sample->rise > 0.045f;
    tone -= tone > DUSK && (faces_away || sample->shading_cloud > clear_sky(planet));
    return color_of(ramps[ground][tone], 255);
}

trn_color planet_paint_air(const struct planet *planet, float lit) {
    uint32_t color = planet->temperature > 350  ? 0xff7838
                     : planet->temperature > 70 ? 0xf0c488
                                                : 0x84c4ff;
    return color_of(color, lit > 0.35f ? 190 : lit > -0.15f ? 110 : 40);
}
