#include "support.h"

#include "common/lines.h"

#define FIELDS "vec3 position vec3 velocity vec4 color int kind"

typedef struct {
    const char *file, *expected;
} Case;

static void assert_loads(const char *fields, const char *text, const char *expected) {
    put_file("a.csv", text);
    assert_points("a.csv", fields, expected);
}

static void files_as_people_save_them_agree(void **state) {
    (void)state;
    static const char *const files[] = {
        "x,y,z\n1.5,2,3\n4,5,-6\n",
        "\xEF\xBB\xBFx,y,z\r\n1.5,2,3\r\n4,5,-6",
        "x,y,z\r1.5,2,3\r4,5,-6\r",
        "Z,X,Y\n3,1.5,2\n-6,4,5\n",
        "x;y;z\n1,5;2;3\n4;5;-6\n",
        "x\ty\tz\n1.5\t2\t3\n4\t5\t-6\n",
        "  x   y\tz\n 1.5  2 3 # first\n4 5 -6  \n",
        "sep=|\nx|y|z\n1.5|2|3\n4|5|-6\n",
        "Relev\xE9 3,,\n,,\nx, y, z of run 3\nx,y,z\n1.5,2,3\n,,\n\n4,5,-6\n",
        "\"x\",\"y\",\"z\"\n\"1,5\",\"2\",\"3\"\n\"4\", \"5\" ,\"-6\"\n",
        "# made today\nx,y,z # metres\n  1.5 , 2 ,\xC2\xA0+3 # first\n# gap\n4,5,-6e0\n",
        "# z y x\n3 2 1.5\n-6 5 4\n",
        "x,y,z,\n1.5,2,3,\n4,5,-6\n",
        "position_x,Position.Y,position[2]\n1.5,2,3\n4,5,-6\n",
        "Points:0,Points:1,Points:2\n1.5,2,3\n4,5,-6\n",
        "//X (m),Y [m],Pos Z\n1.5,2,3\n4,5,-6\n",
        "Px,Py,Pz\n1.5,2,3\n4,5,-6\n",
        "P.x,P.y,P.z\n1.5,2,3\n4,5,-6\n",
        "P[z],P[y],P[x]\n3,2,1.5\n-6,5,4\n",
        "position[x] position[y] position[z]\n1.5 2 3\n4 5 -6\n",
        "position[1],position[2],position[3]\n1.5,2,3\n4,5,-6\n",
        "Points_3,Points_1,Points_2\n3,1.5,2\n-6,4,5\n",
        "//X Y Z\n2\n1.5 2 3\n4 5 -6\n",
        "2\nz y x\n3 2 1.5\n-6 5 4\n",
        "% Nodes: 2\n% z y x\n3 2 1.5\n-6 5 4\n",
        "# Columns: z, y, x\n# m m m\n3 2 1.5\n-6 5 4\n",
        "2\n\nO 1.5 2 3\nH 4 5 -6\n\n",
        "2\nAtoms. Timestep: 0\n1 1.5 2 3\n2 4 5 -6\n",
        "2\nLattice=\"1 0 0\" Properties=species:S:1:pos:R:3\nOW 1.5 2 3\nHW1 4 5 -6\n",
        "ID,x,y,z\n0,1.5,2,3\n1,4,5,-6\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) assert_loads(FIELDS, files[i], "1.5 2 3|4 5 -6");
}

static void columns_find_their_fields(void **state) {
    (void)state;
    static const Case cases[] = {
        {"x,y,VY,kind\n1,2,3,4.0\n", "1 2 - - 3 - 4 noted"},
        {"x,y,z,note,note,\n1,2,3,\"a,\"\"b\"\"\nc\",#1\n", "1 2 3 unused:note"},
        {"tag,x,y,z\n\"#1\",1,2,3\n# 2,4,5,6\n#note\n#tag,x,y,z\n", "1 2 3 unused:tag"},
        {"id,x,y,z\n0,1,2,3\n#1,4,5,6\n", "1 2 3"},
        {"x,y,z\n#4,5,6\n1,2,3\n", "1 2 3"},
        {",x,y,z,r\n0,1,2,3,4\n", "1 2 3 unused:column 1 unused:r"},
        {"id,x,y,z\n1,1,2,3\n0,4,5,6\n", "1 2 3|4 5 6 unused:id noted"},
        {"x,y,z\nNaN,inf,-Infinity\n", "nan inf -inf"},
        {"x;y;z\n1,234;0,125;3\n", "1.234 0.125 3"},
        {"x,y,z,R,G,B\n1,2,3,255,128,1\n", "1 2 3 1 0.2159 0.0003035 -"},
        {"x,y,z,red,green,blue,alpha\n1,2,3,255,0,0,51\n", "1 2 3 1 0 0 0.2"},
        {"x,y,z,r,g,b,a\n1,2,3,255,0,0,0.5\n", "1 2 3 1 0 0 0.5"},
        {"x,y,z,r,g,b\n1,2,3,1,0.5,0\n", "1 2 3 1 0.5 0 -"},
        {"x,y,z,r,g,b\n1,2,3,65535,0,0\n", "1 2 3 1 0 0 - noted"},
        {"x,y,z,velocity_1,velocity_2,velocity_3\n1,2,3,4,5,6\n", "1 2 3 4 5 6"},
        {"x,y,Px,Py,Pz\n1,2,3,4,5\n", "1 2 - unused:Px unused:Py unused:Pz noted"},
        {"\"x\" \"y\" \"z\"\n\"1\" 7 8 9\n", "7 8 9 unused:column 1"},
        {"1\nProperties=species:S:1:velo:R:3:pos:R:3\nH 4 5 6 1 2 3\n1\n\nH 0 0 0\n",
         "1 2 3 4 5 6 noted"},
        {"1\n1 2 3\n1\n4 5 6\n", "1 2 3|4 5 6 noted"},
        {"1.5 2 3 255 128 0\n", "1.5 2 3 1 0.2159 0 - noted"},
        // The last number has a bit for each word that is empty.
        {"x,y,z,vx,kind\n1,2,3,,4\n1,2,3,5,NA\n", "1 2 3 0 - - 4 8|1 2 3 5 - - 0 64 noted"},
        {"x,y,z,color_x,color_y,color_z\n1,2,3,255,2,0\n", "1 2 3 255 2 0 -"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_loads(FIELDS, cases[i].file, cases[i].expected);
    assert_loads("vec3 position uint id", "id,x,y,z\n7,1,2,3\n", "1 2 3 7");
    assert_loads("vec3 position int species", "3\n\nHe 1 2 3\nCL 1 2 3\nOg 1 2 3\n",
                 "1 2 3 2|1 2 3 17|1 2 3 118");
    assert_loads("vec3 position float w[0] float w[1] float a_1",
                 "x,y,z,w_2,w_1,a_1\n1,2,3,5,4,6\n", "1 2 3 4 5 6");
    assert_loads("vec3 position vec2 t[0] vec2 t[1]",
                 "x,y,z,t_1_1,t_1_2,t_2_1,t_2_2\n1,2,3,4,5,6,7\n", "1 2 3 4 5 6 7");
    assert_loads("vec3 position bool on", "x,y,z,on\n1,2,3,True\n1,2,3,FALSE\n", "1 2 3 1|1 2 3 0");
    put_file("a.pts", "1\n1 2 3 -900 255 128 0\n");
    assert_points("a.pts", FIELDS, "1 2 3 1 0.2159 0 - unused:column 4 noted");
    put_file("a.xyz", "1 2 3 0 0.6 0.8\n");
    assert_points("a.xyz", "vec3 position vec3 velocity",
                  "1 2 3 unused:column 4 unused:column 5 unused:column 6 noted");
}

static void files_with_no_header_are_noted(void **state) {
    (void)state;
    static const Case cases[] = {
        {"1,2,3\n4,5,6\n", "1 2 3|4 5 6 noted"},
        {"My run\n1,5;2;3\n", "1.5 2 3 noted"},
        {"# x and y are in metres\n1 2 3\n", "1 2 3 noted"},
        {"0,1,2,3,9\n1,4,5,6,8\n", "1 2 3 9|4 5 6 8 noted"},
        {"1,2,3,9\n4,5,6,8\n", "1 2 3 9|4 5 6 8 noted"},
        {"7,2,3,4,5\n", "7 2 3 unused:column 4 unused:column 5 noted"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_loads("vec3 position float mass", cases[i].file, cases[i].expected);
    put_file("a.csv", "0,1,2,3\n1,4,5,6\n");
    assert_points_refused("a.csv", "vec3 position float mass", "could be an id or x");
}

static void doubtful_files_are_refused(void **state) {
    (void)state;
    static const Case cases[] = {
        {"", "holds no points"},
        {"x,y,z\n\n", "only a header"},
        {"a,b,c\n1,2,3\n", ":1: error: this line is not all numbers"},
        {"1,2x\n1,2,3\n", ":1: error: this line is not all numbers"},
        {"hello\nworld\n", "no position columns"},
        {"x,y,z,X\n1,2,3,4\n", ":1: error: columns 1 ('x') and 4 ('X') have the same name"},
        {"x,y,z\n1,2,3\n4,5\n", ":3: error: this row has 2 cells, but the header has 3"},
        {"x,y,z\n1,5,2,5,3,5\n", "decimal comma"},
        {"x,y,z\r\n1,,3\r\n", ":2: error: the cell in column 'y' is empty"},
        {"x,y,z\n1,2,3m\n", ":2: error: column 'z' needs a number that fits a float, not '3m'"},
        {"x,y,z\n1,2,3\n#N/A,2,3\n", "not '#N/A'"},
        {"tint,x,y,z\n#ff0000,1,2,3\nred,4,5,6\n", ":2: error: this line starts with #"},
        {"tag x y z\na 1 2 3\n#2 4 5 6\n", ":3: error: this line starts with #"},
        {"id,x,y,z\n0,1,2,3\nTotal,1,2,3\n", ":3: error: the row 'Total' looks like a summary"},
        {"0,1,2\n0.5,1,2\n", ":1: error: this line could be a point, or a header"},
        {",0,1,2\n0,0.5,1,2\n", "--columns"},
        {"V1 V2 V3\n1 2 3\n", "--columns"},
        {"x,y,z,velocity_1,velocity_2\n1,2,3,4,5\n", "from 0 or from 1"},
        {"x,y,z,color_1,color_2,color_3\n1,2,3,4,5,6\n", "from 0 or from 1"},
        {"3\n1 2 3\n4 5 6\n", "1 rows short of its count"},
        {"1\n1 2 3\n4 5 6\n", ":3: error: this row is one more"},
        {"99999999999999999999\n\nH 1 2 3\n", "short of its count"},
        {"x y z kind\n1  2 3 \n", "this row has 3 cells"},
        {"x,y,z\n1,2,0x10\n", "not '0x10'"},
        {"x,y,z\n1,2,1e39\n", "not '1e39'"},
        {"x,y,z\n1,2,1e999\n", "not '1e999'"},
        {"x,y,z,kind\n1,2,3,1.5\n", "needs a whole number"},
        {"x,y,z,kind\n1,2,3,2147483648\n", "needs a whole number"},
        {"x,y,z,r,g,b\n1,2,3,-1,0,255\n", "needs a colour from 0 to 255"},
        {"x;y;z\n1;2;3\n1,234;2;3\n", ":3: error: '1,234' is ambiguous"},
        {"x;y;z\n1.000;2;3\n1,5;2;3\n", ":3: error: '1,5' has a comma, but '1.000' on line 2"},
        {"x;y;z\n1.234,5;2;3\n", "not '1.234,5'"},
        {"x,y,z\n1,2,\"3\n4,5,6\n", ":2: error: a quote opens here"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_file("a.csv", cases[i].file);
        assert_points_refused("a.csv", FIELDS, cases[i].expected);
    }
    put_bytes("a.csv", "\xFF\xFEx\0,\0y\0", 8);
    assert_points_refused("a.csv", FIELDS, "UTF-16");
}

static void long_lines_are_read_up_to_a_limit(void **state) {
    (void)state;
    char *text = string_format("x,y,z\n1,%100000s,3\n", "2");
    assert_loads(FIELDS, text, "1 2 3");
    free(text);
    text = string_format("x,y,z\n1,%*s,3\n", LINE_LIMIT, "2");
    put_file("a.csv", text);
    assert_points_refused("a.csv", FIELDS,
                          ":2: error: this line is longer than the limit of 4 MiB");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_people_save_them_agree),
        cmocka_unit_test(columns_find_their_fields),
        cmocka_unit_test(files_with_no_header_are_noted),
        cmocka_unit_test(doubtful_files_are_refused),
        cmocka_unit_test(long_lines_are_read_up_to_a_limit),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
