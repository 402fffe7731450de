# shellcheck shell=bash
# To be sourced. It installs the programs that tests/deployment needs beyond Debian's, and makes
# those tests fail where they would skip.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/earmark-ci/tools
if ! [[ -x $tools/bin/caddy && -x $tools/bin/docker-compose && -x $tools/bin/weed ]]; then
  micromamba create --yes --quiet --prefix "$tools" --channel conda-forge \
    'caddy>=2.10' docker-compose 'seaweedfs>=4.18'
fi
export PATH=$tools/bin:$PATH EARMARK_TEST_DEPLOYMENT=required
