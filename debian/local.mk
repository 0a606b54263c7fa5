# By name, since a package's build leaves its products in this folder.
EXTRA_DIST += \
	debian/changelog \
	debian/clean \
	debian/control \
	debian/copyright \
	debian/postrm \
	debian/rules \
	debian/source/format \
	debian/source/options
