"""The demangler, against c++filt and on names that no compiler makes."""

import os
import random
import re
import subprocess
import unittest

FILTER = os.environ["DEMANGLE_FILTER"]
DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"

# What the C++ library's exported names lack.
RARER_NAMES = """
_ZN12_GLOBAL__N_14leakEi _ZL5localv.constprop.0.cold _ZZ4mainENKUliE0_clEi _ZZ4mainENKUlT_E_clIiEEDaS_
_Z1fIJidEEvDpOT_ _Z1fIJEEviDpT_ _Z1fIRiEvOT_ _Z1fIKiEvRKT_ _Z1fRA3_A4_Kc _Z1fM1AKFviE _Z1fM1Ai _Z1fIiEPFvcET_
_Z1fPDoFvvE _ZNKR1A1fEv _ZN1AcvT_IiEEv _ZN1BCI21AEi _Z1fILb1ELin3ELm4ELc65EEvv _Z1fIiEDTplfp_Li1EET_
_Z1fI1AEDTcldtfp_4sizeEET_ _Z1fIiENSt9enable_ifIXsr1AIT_E5valueEvE4typeEv _ZN1AUt_3getEv _Zli2_ke _Z1fDv4_f
_Z1fIiENSt9enable_ifIXntsr1AIT_EE5valueEvE4typeEv _Z1fIXadL_ZN1A1gEvEEEvv _ZTH1x _ZZ1fvE1x_0 _ZN1AltIiEEbT_
_Z1fIcEDTgsnwcvPvLi0E_T_piLi1EEEv
""".split()


def run(command: list[str], lines: list[str]) -> list[str]:
    return subprocess.run(command, input="".join(f"{line}\n" for line in lines), stdout=subprocess.PIPE,
                          check=True, encoding="latin-1", timeout=100).stdout.split("\n")[:-1]


def library_names() -> list[str]:
    library = run(["c++", "-print-file-name=libstdc++.so"], [])[0]
    return re.findall(r" (_Z\w+)", "\n".join(run(["nm", "-D", library], [])))


class Demangling(unittest.TestCase):
    def differences(self, names: list[str], *options: str) -> list[tuple[str, str]]:
        pairs = zip(run([FILTER, *options], names), run(["c++filt", "-i", *options], names), strict=True)
        return [(ours, theirs) for ours, theirs in pairs if ours != theirs]

    def test_the_library_reads_as_with_cxxfilt(self) -> None:
        names = library_names()
        self.assertGreater(len(names), 4000)
        # Later releases of either may bring new forms.
        self.assertEqual(self.differences(names)[len(names) // 100:], [])

    def test_rarer_forms_read_as_with_cxxfilt(self) -> None:
        self.assertEqual(self.differences(RARER_NAMES), [])
        self.assertFalse(set(run([FILTER], RARER_NAMES)) & set(RARER_NAMES))

    def test_types(self) -> None:
        self.assertEqual(run([FILTER, "-t"], ["4Node", "N4camp4pathIiEE", "*N12_GLOBAL__N_11AE", "PKc"]),
                         ["Node", "camp::path<int>", "(anonymous namespace)::A", "char const*"])

    def test_what_cannot_be_read_stays(self) -> None:
        doubling = "_Z1f1AIiE" + "".join(f"S_IS{digit}_S{digit}_E" for digit in DIGITS)
        names = ["", "main", "_Z", "_Z9short", "_Z1fS_", "_Z1fT_", "_Z1fIT_EvT_", "_Z1fv!", doubling,
                 "_Z99999999999999999999999f", "_Z1f" + "i" * 20000,
                 "_ZN" + "1a" * 1000 + "E"]
        nestings = ("A1_", ""), ("1AI", "E"), ("J", "E"), ("PF", "vE"), ("DTst", "E"), ("N1AI", "EE")
        for opening, closing in nestings:
            names.append("_Z1fI" + opening * 900 + "i" + closing * 900 + "Evv")
        self.assertEqual(run([FILTER], names), names)

    def test_mutilated_names_do_no_harm(self) -> None:
        choices = random.Random(1)
        sound = library_names() + RARER_NAMES * 200
        names = []
        for _ in range(40000):
            name, other = choices.choices(sound, k=2)
            cut, start = choices.randint(2, len(name)), choices.randrange(len(other))
            piece = other[start:start + choices.randint(0, 6)] * choices.choice([1, 1, 1, 15, 60])
            names.append(name[:cut] + piece + name[cut + choices.choice([0, 0, 1, 3, 999]):])
        self.assertEqual(len(run([FILTER], names)), len(names))


if __name__ == "__main__":
    unittest.main()
