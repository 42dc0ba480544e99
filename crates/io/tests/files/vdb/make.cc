// Writes the files beside it with OpenVDB 10, whose Python module can't choose a compression or make doubles:
//   apt install libopenvdb-dev libboost-dev libimath-dev
//   g++ -std=c++17 make.cc -lopenvdb -ltbb -lImath -o make && ./make

#include <fstream>
#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>
#include <openvdb/tools/LevelSetSphere.h>

using namespace openvdb;

template <class G> typename G::Ptr named(const char* name, typename G::ValueType background = {}) {
    auto grid = G::create(background);
    grid->setName(name);
    return grid;
}

// A row of seven leaves, one for each way of storing inactive values, and then a tile. See `sample` in `volumes.rs`.
template <class G> GridBase::Ptr sample(const char* name, bool is_half, typename G::ValueType unit) {
    using Value = typename G::ValueType;
    auto grid = named<G>(name, Value(unit * 2));
    const int inactive[7][3] = {{2, 2, 2}, {-2, -2, -2}, {5, 5, 5}, {2, -2, 2}, {2, 5, 2}, {5, 6, 5}, {5, 6, 7}};
    for (Coord at : CoordBBox(Coord(0), Coord(55, 7, 7))) {
        const int x = at.x(), y = at.y(), z = at.z();
        const Coord index = at.offsetBy(-72, 8, 16);
        if ((x + y + z) % 5 == 0) grid->tree().setValueOff(index, Value(unit * inactive[x / 8][z % 3]));
        else grid->tree().setValueOn(index, Value(unit * (x + 3 * y + 7 * z)));
    }
    grid->tree().addTile(1, Coord(-16, 8, 16), Value(unit * 9), true);
    grid->setTransform(math::Transform::createLinearTransform(0.25));
    grid->transform().postTranslate(Vec3d(1, 2, 3));
    grid->setSaveFloatAsHalf(is_half);
    return grid;
}

void file(const char* path, const GridPtrVec& grids) {
    io::File(path).write(grids);
}

// With no offsets and no bounds, so that a reader must go through each grid to find the next.
void stream(const char* path, uint32_t compression, const GridPtrVec& grids) {
    std::ofstream bytes(path, std::ios::binary);
    io::Stream stream(bytes);
    stream.setCompression(compression);
    stream.setGridStatsMetadataEnabled(false);
    stream.write(grids);
}

int main() {
    initialize();
    auto whole = sample<FloatGrid>("float", false, 1), half = sample<FloatGrid>("half", true, 1);
    file("blosc.vdb", {whole, half, sample<DoubleGrid>("double", false, 1), sample<Int32Grid>("integer", false, 1),
                       sample<Vec3SGrid>("vector", true, Vec3s(1, 2, -1))});
    stream("zip.vdb", io::COMPRESS_ZIP | io::COMPRESS_ACTIVE_MASK, {whole, half});
    stream("plain.vdb", io::COMPRESS_NONE, {half});

    auto ball = tools::createLevelSetSphere<FloatGrid>(1, Vec3f(2, 2, 2), 0.1f);
    ball->setName("ball");
    ball->setSaveFloatAsHalf(true);

    // Each voxel holds x + 2y + 3z of its place in the world.
    auto turned = named<FloatGrid>("turned");
    turned->transform().postScale(Vec3d(0.1, 0.2, 0.15));
    turned->transform().postRotate(0.5, math::Z_AXIS);
    turned->transform().postRotate(0.3, math::X_AXIS);
    turned->transform().postTranslate(Vec3d(1, 2, 3));
    for (Coord at : CoordBBox(Coord(0), Coord(10))) turned->tree().setValue(at, turned->indexToWorld(at).dot(Vec3d(1, 2, 3)));

    // It shares the voxels of another grid, and is stretched along y.
    auto instance = whole->copyGrid();
    instance->setName("instance");
    instance->setTransform(math::Transform::createLinearTransform(1));
    instance->transform().postScale(Vec3d(1, 3, 1));

    // Each component holds the place of its own face.
    auto staggered = named<Vec3SGrid>("staggered");
    staggered->setGridClass(GRID_STAGGERED);
    for (Coord at : CoordBBox(Coord(0), Coord(4))) staggered->tree().setValue(at, at.asVec3s() - Vec3s(0.5));

    auto frustum = named<FloatGrid>("frustum"), huge = named<FloatGrid>("huge");
    frustum->setTransform(math::Transform::createFrustumTransform(BBoxd(Vec3d(0), Vec3d(9)), 0.5, 1));
    huge->tree().addTile(3, Coord(0), 1, true);
    file("kinds.vdb", {ball, turned, whole, instance, staggered, frustum, named<BoolGrid>("mask"), huge,
                       named<FloatGrid>("twin", 1), named<FloatGrid>("twin", 2)});
}
