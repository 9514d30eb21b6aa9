import io.github.ffgen.Protocol;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import keys.Keys;
import keys.Sparse;

/** Decodes keys that are made to collide, and prints whatever a lookup then has to compare with many of them. */
@SuppressWarnings({"serial", "overrides"})
final class CollidingKeys {
    private static final int COUNT = 256;
    private static int comparisons;

    static void check() {
        Keys keys = new Keys();
        for (int i = 1; i <= COUNT; i++) {
            keys.getLists().add(List.of(i, -31 * i));
            keys.getZeros().put(zeros(i), true);
            keys.getSets().add(Set.of(i, -i));
            keys.getMaps().put(Map.of(i, i), true);
        }
        for (Protocol protocol : Protocol.values()) {
            Keys read = Keys.decode(protocol, keys.encode(protocol));
            if (!read.equals(keys) || read.hashCode() != keys.hashCode() || read.getZeros().size() != COUNT) {
                System.out.println(protocol + " changed the keys");
            }
            lookUp(read.getLists(), countingList(List.of(0, 0)));
            lookUp(read.getZeros().keySet(), countingList(zeros(0)));
            lookUp(read.getSets(), new LinkedHashSet<>(Set.of(0)) {
                @Override
                public boolean equals(Object other) {
                    return count(super.equals(other));
                }
            });
            lookUp(read.getMaps().keySet(), new LinkedHashMap<>(Map.of(0, 0)) {
                @Override
                public boolean equals(Object other) {
                    return count(super.equals(other));
                }
            });
        }
        long codes = IntStream.range(0, COUNT).map(bits -> sparse(bits).hashCode()).distinct().count();
        System.out.println(codes > COUNT - 8 ? "apart" : "sparse structs have " + codes + " hash codes");
    }

    private static List<Double> zeros(int signs) {
        return IntStream.range(0, 9).mapToObj(bit -> (signs >> bit & 1) == 0 ? 0.0 : -0.0).toList();
    }

    /** Each bit says whether a field is unset, or set to zero or empty. */
    private static Sparse sparse(int bits) {
        Sparse value = new Sparse();
        List<Runnable> setters = List.of(
                () -> value.setA(0), () -> value.setB(0), () -> value.setC(0), () -> value.setD(0),
                () -> value.setE(List.of()), () -> value.setF(List.of()), () -> value.setG(List.of()), () -> value.setH(List.of()));
        IntStream.range(0, setters.size()).filter(bit -> (bits >> bit & 1) != 0).forEach(bit -> setters.get(bit).run());
        return value;
    }

    private static <T> List<T> countingList(List<T> elements) {
        return new ArrayList<>(elements) {
            @Override
            public boolean equals(Object other) {
                return count(super.equals(other));
            }
        };
    }

    private static boolean count(boolean equal) {
        comparisons++;
        return equal;
    }

    private static void lookUp(Set<?> keys, Object absent) {
        comparisons = 0;
        if (keys.contains(absent) || comparisons > 2) {
            System.out.println(absent + " took " + comparisons + " comparisons");
        }
    }
}
