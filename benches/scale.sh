#!/usr/bin/env bash
# Times commands on made-up inputs of two sizes, with their peak memory. Needs GNU time. DEVICE=gpu times the graphics card.
set -euo pipefail
program=$(realpath "${1:-target/release/glyphwatch}")
device=${DEVICE:-cpu}
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

# A third are in numbered series, and the rest are random syllables.
names() {
  awk -v count="$1" -v seed="${2:-1}" 'BEGIN {
    srand(seed); n = split("ka lo mi ren tus va shop net bo di fer gan ho ja ple qui sto wen zu ar", part); split("com net top xyz org", suffix)
    for (i = 0; i < count; i++) {
      name = ""; for (j = i % 3 ? 5 : 2; j > 0; j--) name = name part[int(rand() * n) + 1]
      print name (i % 3 ? "" : int(rand() * count / 100)) "." suffix[int(rand() * 5) + 1]
    } }'
}
timed() {
  /usr/bin/time -o took -f '%e %M' "$program" "${@:2}" >/dev/null 2>said || cat said
  awk -v title="$1" 'END { printf "%-36s %7.2f s %6d MB\n", title, $1, $2 / 1024 }' took
}

# Writes `list` again in each format that can be read.
formats() {
  for format in csv xlsx json hosts rpz; do "$program" names list --format $format --unconfirmed --out list.$format; done
  sed 's/.*/||&^/' list >list.adblock
  sed 's|.*|server=/&/|' list >list.dnsmasq
  zone <list >list.zone
  gzip -1 <list >list.gzip
}
zone() {
  printf '%s\n' "\$ORIGIN com." '@ 900 IN SOA a. b. 1 2 3 4 5'
  sed 's/\..*/ IN NS ns1.host.example./'
}

printf '%s\n' acmebank.com norvalia.co.uk quillpay.com >brands
timed "start" --version
for size in 75000 750000; do
  echo "--- $size names"
  names $size >list
  formats
  timed "keep in a project" names list --project "p$size" --format list
  for list in list list.*; do timed "scan $list" scan --brands brands "$list"; done
  for format in table csv xlsx json list hosts rpz defender stix; do
    timed "export $format" names list --format $format --unconfirmed --out out
  done
  timed "cluster" cluster list --device "$device" --format csv
  timed "cluster, paper" cluster list --preset paper --k 15 --device "$device" --format list
  names 70000 2 >today
  timed "relatives among 70,000" relatives --known list today --format csv
  timed "predict next" predict list --aim next --method patterns --count 25600 --format list
  for method in blend patterns seqgan enumeration; do
    timed "predict $method" predict list --count 25600 --method $method --device "$device" --format list
  done
  timed "classify" classify list --format csv

  echo "--- $((size / 10))"
  head -$((size / 10)) list >part
  { printf 'name_a\tname_b\n'; sed 's/.*/&\t&s/' part; } >pairs
  sed 's/^/acmebank-/' part >feed
  timed "variants" variants acmebank.com --limit $((size / 10)) --format csv
  timed "identify" identify --brands brands part --device "$device" --format csv
  timed "compare" compare --pairs pairs --device "$device" --format csv
  timed "scan and store findings" scan --brands brands feed --project "found$size" --format csv
  timed "open and list findings" findings --project "found$size" --format csv
  timed "report" report --project "found$size" --out out

  echo "--- $((size / 50))"
  head -$((size / 50)) list | awk 'BEGIN { print "domain,age,host,label" }
    { bad = rand() < 0.2; print $0 "," int(rand() * (bad ? 300 : 900)) ",h" int(rand() * (bad ? 20 : 40)) "," bad }' >table
  for models in paper all; do timed "train classifiers, $models" classify --train table --models $models; done
  timed "phishgan, $((size / 500)) pictures" phishgan acmebank.com --count $((size / 500)) --device "$device" --out pictures
done
echo "--- other sizes"
for network in phishgan identifier; do timed "train $network, 100 steps" train $network --steps 100 --device "$device" --out out; done
for size in 2000000 20000000; do
  names $size | zone | gzip -1 >zone.gz
  timed "scan a gzip zone, $size" scan --brands brands zone.gz --project "zone$size"
done
names 1000 2 >many
names 5000000 | "$program" names - --project large --format list >/dev/null
for project in large small; do "$program" scan --force --brands many brands --project $project >/dev/null; done
timed "open, with no stored names" findings --project small
timed "open, with 5000000 stored names" findings --project large
