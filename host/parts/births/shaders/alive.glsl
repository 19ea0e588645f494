// Who is alive, for the host's own GLSL in a behaviour's programs. ledger.glsl describes the population.
uniform usamplerBuffer motes_population;
#define MOTES_POPULATION(word) texelFetch(motes_population, int(MOTES_HEADER_WORDS + (word))).x
#define MOTES_IS_ALIVE(id) ((MOTES_POPULATION((id) / 32u) >> (id) % 32u & 1u) != 0u)
#define MOTES_LIVING texelFetch(motes_population, 0).x
