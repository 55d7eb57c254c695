import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Edition',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.CharField(max_length=255)),
                ('checksum', models.CharField(max_length=64)),
                ('concept_count', models.PositiveIntegerField()),
                ('name_count', models.PositiveIntegerField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Vocabulary',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100, unique=True)),
            ],
        ),
        migrations.CreateModel(
            name='EditionContent',
            fields=[
                ('edition', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='content', serialize=False, to='vocabularies.edition')),
                ('packed', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Icd10Titles',
            fields=[
                ('vocabulary', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='icd10_titles', serialize=False, to='vocabularies.vocabulary')),
                ('checksum', models.CharField(max_length=64)),
                ('title_count', models.PositiveIntegerField()),
                ('packed', models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name='edition',
            name='vocabulary',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='editions', to='vocabularies.vocabulary'),
        ),
        migrations.AddConstraint(
            model_name='edition',
            constraint=models.UniqueConstraint(fields=('vocabulary', 'checksum'), name='one_edition_per_content'),
        ),
    ]
