"""The man page in groff, and the completions in their own shells."""

import re

from harness import CommandTest

BASH = """source generated; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
_astray; printf '%s\\n' "${COMPREPLY[@]}"
"""

# zsh completes only on a terminal. There, Tab inserts every match, and the line then prints them.
ZSH = """zmodload zsh/zpty; zpty shell zsh -f
zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D'
zpty -w shell 'zle -C all complete-word _generic; bindkey "^I" all'
zpty -w shell 'zstyle ":completion:all:*" completer _all_matches _complete'
zpty -w shell 'zstyle ":completion:all:*" insert true'
zpty -w shell 'astray() { print -l -- "${@:$skip}" >words; print "done$((6 * 7))"; }'
zpty -w shell "skip=$2"
zpty -w shell "$1"$'\\t'
zpty -r shell seen '*done42*'
cat words
"""


class Generated(CommandTest):
    def generate(self, kind, name="generated"):
        self.write(name, self.astray("--generate", kind))

    def options(self, command):
        text = self.astray(command, "--help").decode()
        return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE))

    def check_completions(self, complete):
        self.assertEqual(complete("sc"), {"scan", "score"})
        self.assertEqual(complete("scan", "--method", ""), {"robust", "classic"})
        for command in "scan", "demo":
            self.assertEqual(complete(command, "--"), self.options(command) | {"--help"})

    def test_the_man_page(self):
        self.generate("man")
        page = self.call("sh", "-c", "groff -man -ww -Tascii -P-cbou generated 2>&1")
        self.assertNotIn("warning", page)
        for command in re.findall(r"^  (\w+)  ", self.astray("--help").decode(), re.MULTILINE):
            self.assertIn(f"astray {command} ", page)
            for option in self.options(command):
                self.assertIn(option, page)
        self.assertIn("--where 'state==RUN'", page)

    def test_bash(self):
        def complete(*words):
            return set(self.call("bash", "-c", BASH, "bash", "astray", *words).split())

        self.generate("bash")
        self.check_completions(complete)
        self.assertEqual(complete("scan", "--gaps", "=", "c"), {"classic"})

    def test_zsh(self):
        def complete(*words):
            line = " ".join(["astray", *words])
            found = self.call("timeout", "60", "zsh", "-fc", ZSH, "zsh", line, str(len(words)))
            return {word.rstrip("=") for word in found.split()}

        self.generate("zsh", "_astray")
        self.check_completions(complete)
        self.assertEqual(complete("scan", "tab"), {"table.csv"})

    def test_fish(self):
        def complete(*words):
            script = f"source generated; complete -C 'astray {' '.join(words)}'"
            found = self.call("fish", "--no-config", "-c", script, HOME=str(self.folder))
            return {line.split("\t")[0] for line in found.splitlines()}

        self.generate("fish")
        self.check_completions(complete)
        self.assertEqual(complete("scan", "tab"), {"table.csv"})

    def test_another_kind_is_refused(self):
        self.refused(2, "man, bash, zsh or fish", "--generate", "csh")
        self.refused(2, "man, bash, zsh or fish", "--generate")
