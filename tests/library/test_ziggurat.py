"""Each region of the Ziggurat by itself: layers, overhangs and tail."""

import ctypes

import numpy as np
import pytest
from scipy import stats
from scipy.special import ndtr

from support.library import LIBRARY, STATE, shared_object, step
from tinygauss import Generator
from tinygauss.tablegen.library import data_files

EDGE_FILES = ["tg_ziggurat_edge.c", "tg_exponential.c", "tg_ziggurat_data.c"]
LOOPS = """
void edges(int32_t *out, int n) {
    tg_mwc mwc = {1, 2, 3, 4};
    for (int i = -99; i < n; i++) out[i < 0 ? 0 : i] = tg_draw_edge(&mwc);
}
void tails(int32_t *out, int n) {
    tg_mwc mwc = {5, 6, 7, 8};
    for (int i = -99; i < n; i++) out[i < 0 ? 0 : i] = draw_tail(&mwc, 0);
}
void overhangs(int32_t *out, int n, int edge) {
    tg_mwc mwc = {9, 10, 11, 12};
    for (int i = -99; i < n; i++) {
        const uint32_t first = tg_mwc_next(&mwc), second = tg_mwc_next(&mwc);
        out[i < 0 ? 0 : i] = draw_overhang(&mwc, &tg_layer_widths[edge], first, second);
    }
}
"""
SIGNIFICANCE = 1e-4


@pytest.fixture(scope="module")
def part(tmp_path_factory):
    return shared_object(tmp_path_factory.mktemp("edge"), EDGE_FILES, LOOPS)


def table(part, name):
    return np.array((ctypes.c_uint32 * 512).in_dll(part, name), np.int64)


@pytest.fixture(scope="module")
def widths(part):
    return table(part, "tg_layer_widths") / 2**29


def run(loop, count, *arguments):
    out = np.empty(count, np.int32)
    loop(out.ctypes, count, *arguments)
    return out / 2**27


def edge_mass_beyond(x, widths):
    """The half-normal's mass past x, less the layers': what the edges must supply."""
    layers = widths[widths > 0]
    wider = np.searchsorted(layers, x, side="right")
    reciprocals = np.append(np.cumsum(1 / layers[::-1])[::-1], 0)
    return 2 * ndtr(-x) - (layers.size - wider - x * reciprocals[wider]) / 512


def uniformity(shares):
    counts = np.bincount((shares * 64).astype(int).clip(0, 63), minlength=64)
    return stats.chisquare(counts).pvalue


def edge_p_value(part, widths):
    samples = run(part.edges, 3_000_000)
    shares = edge_mass_beyond(np.abs(samples), widths) * 512 / 3
    # Where in its own overhang a sample lies shows what the whole would average away.
    bounds = np.append(edge_mass_beyond(widths, widths) * 512 / 3, 0)
    edge = np.searchsorted(widths, np.abs(samples), side="right") - 1
    within = (shares - bounds[edge + 1]) / (bounds[edge] - bounds[edge + 1])
    expected = -np.diff(bounds)[2:] * samples.size
    return min(
        stats.chisquare(np.bincount(edge, minlength=512)[2:], expected).pvalue,
        uniformity(np.where(samples < 0, 1 - shares, 1 + shares) / 2),
        uniformity(within),
        uniformity(within[edge >= 500]),
    )


def test_the_committed_tables_are_what_the_generator_writes():
    committed = {path.name: path.read_text() for path in (LIBRARY / "src").glob("*_data.c")}
    assert committed == data_files()


def test_the_layers_have_their_corners_on_the_curve(widths):
    layers = widths[::-1][:509]
    assert np.all(widths[:3] == 0)
    assert np.all(layers * 2**29 % 2 == 1)
    tops = np.cumsum(1 / (512 * layers))
    np.testing.assert_allclose(tops, 2 * stats.norm.pdf(layers), rtol=2e-8)


def test_the_alias_table_gives_each_edge_its_area(part, widths):
    entries, columns = table(part, "tg_edge_aliases"), np.arange(512)
    kept = entries // 512
    words = np.bincount(columns, kept) + np.bincount(entries % 512, 2**23 - kept, 512)
    areas = -np.diff(edge_mass_beyond(widths, widths), append=0)
    assert np.all(words[:2] == 0)
    np.testing.assert_allclose(words / 2**32 * 3 / 512, areas, rtol=0, atol=1e-10)


def test_a_layer_sample_is_position_times_width(widths):
    state = STATE.unpack(Generator(9).state)[:4]
    before = state[2] ^ state[3]
    for sample in Generator(9).normal(0, 2**28, 5000, dtype=np.int32):
        state, word = step(state)
        width = int(widths[before % 512] * 2**29)
        if width:
            assert sample == ((word ^ 2**31) - 2**31) * width + 2**31 >> 32
        before = word


def test_the_edges_supply_what_the_layers_lack(part, widths):
    assert edge_p_value(part, widths) > SIGNIFICANCE


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault",
    [
        ("&tg_layer_widths[edge]", "&tg_layer_widths[edge - (edge > 3)]"),
        ("< alias / TG_SLOTS", "< alias / (TG_SLOTS + 16)"),
        ("TG_RARELY(!is_surely_under(ends, point))", "0"),
        ("is_surely_under(ends, point) ||", "1 ||"),
        ("? magnitude : -magnitude", "|| first % 64 == 0 ? magnitude : -magnitude"),
    ],
    ids=["off by one", "thresholds 3% low", "no curve test", "no series", "biased sign"],
)
def test_a_spoilt_edge_is_caught(tmp_path, widths, fault):
    assert edge_p_value(shared_object(tmp_path, EDGE_FILES, LOOPS, fault), widths) < 1e-9


@pytest.mark.parametrize("edge", [2, 3, 4, 60, 250, 400, 500, 508, 509, 510])
def test_an_overhang_by_itself(part, widths, edge):
    x = np.abs(run(part.overhangs, 1_000_000, edge))
    inner, outer = edge_mass_beyond(widths[edge : edge + 2], widths)
    assert widths[edge] - 1e-8 <= x.min() <= x.max() <= widths[edge + 1] + 1e-8
    assert uniformity((edge_mass_beyond(x, widths) - outer) / (inner - outer)) > SIGNIFICANCE


def far_tail(folder, start, cut, fault=None):
    """Tail samples given that they pass `cut`. An exponential has no memory, so raising the two
    that the tail draws by what it takes to get there is the same as waiting for it."""
    lifts = [round(lift * 2**26) for lift in (start * (cut - start), (cut - start) ** 2 / 2)]
    lifted = f"""
        static const uint32_t lifts[] = {{{lifts[0]}u, {lifts[1]}u}};
        static unsigned turn;
        #define tg_draw_exponential(mwc) (tg_draw_exponential(mwc) + lifts[turn++ % 2])
    """
    source = (LIBRARY / "src" / EDGE_FILES[0]).read_text()
    assert not fault or fault[0] in source
    extra = lifted + (source.replace(*fault) if fault else source) + LOOPS
    return run(shared_object(folder, EDGE_FILES[1:], extra).tails, 1_000_000)


@pytest.mark.parametrize("cut", [None, 5, 6, 7, 8])
def test_the_tail_by_itself(tmp_path, widths, cut):
    cut = cut or widths[-1]
    x = far_tail(tmp_path, widths[-1], cut)
    assert x.min() > cut - 1e-7
    assert x.max() > cut + 1.2
    assert uniformity(ndtr(-x) / ndtr(-cut)) > SIGNIFICANCE


@pytest.mark.parametrize("fault", [(">> 29", ">> 30"), ("TG_SLOTS - 1] >>", "TG_SLOTS - 2] >>")])
def test_a_spoilt_tail_is_caught(tmp_path, widths, fault):
    x = far_tail(tmp_path, widths[-1], 8, fault)
    assert uniformity(ndtr(-x) / ndtr(-8)) < 1e-9
