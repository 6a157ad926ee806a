import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.dpa.StructArray;
import java.nio.file.Path;
import java.util.List;

/** An array of structs in the DPA heap, as records. */
public class RuleTable {
    enum Action {
        DROP,
        FORWARD
    }

    record Rule(int port, Action action, long hits) {}

    public static void main(String[] args) {
        try (Doca doca = Doca.open()) {
            Dpa dpa = doca.dpaDevice().startDpa(DpaApp.compile(Path.of("docs/examples/rules.c")));
            DeviceBuffer table = dpa.allocate(2 * dpa.app().sizeOf("rule"));
            StructArray<Rule> rules = StructArray.of(table, "rule", Rule.class);
            rules.write(0, List.of(new Rule(22, Action.DROP, 0), new Rule(80, Action.FORWARD, 0)));
            dpa.call("receive", table, rules.length(), 80);
            System.out.println(rules.get(1)); // prints Rule[port=80, action=FORWARD, hits=1]
        }
    }
}
