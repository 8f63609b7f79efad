#!/usr/bin/env bash
# Installs the servers that test/integration/sources starts: PostgreSQL and MariaDB from Debian, MySQL and Trino from conda-forge.
# Usage: scripts/install-databases.sh TRINO_FOLDER MYSQL_FOLDER
set -euo pipefail
trino=${1:?Name a folder for Trino.}
mysql=${2:?Name a folder for MySQL.}

{
  [ -x "$trino/opt/trino-server/bin/launcher" ] ||
    micromamba create --yes --quiet --prefix "$trino" --channel conda-forge trino-server=434
  [ -x "$mysql/bin/mysqld" ] || micromamba create --yes --quiet --prefix "$mysql" --channel conda-forge mysql-server=8.4
} &
download=$!

missing=()
compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || missing+=(postgresql)
[ -x /usr/sbin/mariadbd ] || missing+=(mariadb-server-core)
[ -x /usr/bin/my_print_defaults ] || missing+=(mariadb-client-core)
if [ ${#missing[@]} -gt 0 ]; then
  apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null
fi
wait "$download"
