// Each half of a fused program has the random numbers that it would have alone.
uniform ivec2 motes_pass_salt;
bool motes_stepping = false;
#define MOTES_SALT (motes_stepping ? motes_pass_salt : motes_salt)
